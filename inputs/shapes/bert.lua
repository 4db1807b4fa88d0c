-- The shapes of BERT-base, on one sequence of 128 tokens.
return {
    hidden = "1x128x768",
    intermediate = "1x128x3072",
    attention_scores = "1x12x128x128",
    -- As oc x ic.
    weights = { "768x768", "3072x768", "768x3072" },
    projection = "mb128ic768oc768",
    expansion = "mb128ic768oc3072",
    contraction = "mb128ic3072oc768",
    pooler = "mb1ic768oc768",
}
