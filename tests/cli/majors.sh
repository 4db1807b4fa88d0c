# For the tests that run on both oneDNN 2.x and 3.x.
# shellcheck shell=bash

# The version of the newest oneDNN of each major version that the build knows, newest first.
library_of_each_major() {
    qbench --version | awk -F '[ :]' '$1 == "oneDNN" && !seen[substr($2, 1, 1)]++ { print $2 }'
}
