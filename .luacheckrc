std = "lua54"
max_line_length = 100
read_globals = {
    "each", "sum", "eltwise", "quantize", "reorder", "inner_product", "ip", "softmax",
    "matmul", "convolution", "conv", "deconvolution", "deconv",
    "known", "convert", "provokes_known_issues", "required_since", "not_required", "logged",
}
