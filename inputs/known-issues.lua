-- Confirmed defects of oneDNN. docs/known-issues.md has the format and the evidence.
require "known.sum"
require "known.eltwise"
require "known.quantize_parameters"
require "known.quantize_layouts"
require "known.quantize_types"
require "known.inner_product"
require "known.inner_product_post_ops"
require "known.softmax"
