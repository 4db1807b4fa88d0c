-- The matmuls of a decoder layer of Llama 2 7B. Each function gives the sizes for that many tokens.
local llama = {}

function llama.projection(tokens) return tokens .. "x4096:4096x4096" end
function llama.expansion(tokens) return tokens .. "x4096:4096x11008" end
function llama.contraction(tokens) return tokens .. "x11008:11008x4096" end

-- The two products of attention, over a context of that many tokens.
function llama.scores(tokens, context) return ("32x%dx128:32x128x%d"):format(tokens, context) end

function llama.values(tokens, context)
    return ("32x%dx%d:32x%dx128"):format(tokens, context, context)
end

return llama
