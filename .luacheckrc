std = "lua54"
max_line_length = 100
read_globals = {
    "each", "sum", "eltwise", "quantize", "reorder", "inner_product", "ip", "softmax",
    "matmul", "convolution", "conv", "deconvolution", "deconv", "binary", "layer_norm", "lnorm",
    "batch_norm", "bnorm", "group_norm", "gnorm", "pooling", "pool", "reduction", "concat",
    "resampling", "prelu",
    "known", "convert", "provokes_known_issues", "required_since", "not_required", "logged",
}
