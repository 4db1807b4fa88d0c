-- The conformance set for deconvolution.
required_since "2.3"

deconvolution { name = "accuracy", dims = "mb3ic19oc35ih13kh3ph1" }
