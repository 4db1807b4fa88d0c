/* The array of drivers that the harness walks. */
#include "drivers/registry.h"

#include "harness/problem/driver.h"

#define DECLARE(name) extern const driver name##_driver;
DRIVERS(DECLARE)

#define LIST(name) &name##_driver,
const driver *const drivers[] = {DRIVERS(LIST) NULL};
