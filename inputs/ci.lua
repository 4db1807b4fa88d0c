-- The conformance sets of all drivers.
require "sum"
require "eltwise"
require "quantize"
require "inner_product"
require "softmax"
require "matmul"
require "convolution"
require "deconvolution"
