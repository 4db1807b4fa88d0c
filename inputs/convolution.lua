-- The conformance set for convolution.
required_since "2.3"

convolution { name = "accuracy", dims = "mb3ic19oc35ih13kh3ph1" }
