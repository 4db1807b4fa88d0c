-- A smallest problem for each known issue of convolution.lua. It is a part of regressions.lua.
provokes_known_issues()
