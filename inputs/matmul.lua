-- The conformance set for matmul.
required_since "2.3"

matmul { name = "accuracy", dims = "67x131:131x45" }
