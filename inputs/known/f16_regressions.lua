-- A smallest problem for each known issue of f16.lua. It is a part of regressions.lua.
provokes_known_issues()

pooling {
    name = "pooling-f16-narrow-gradient", -- AMX
    dims = "mb1ic16iw9kw3", dir = "BWD_D", dt = "f16", tag = "axb", alg = each { "max", "avg_p" },
}
