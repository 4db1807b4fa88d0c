-- The spatial sizes at which kernels with a sliding window switch code paths. Each is valid for a
-- convolution and for a deconvolution, and is written after the channels.
local windows = {}

-- One of each rank. The dims differ in every size, so swapped dims show.
windows.ranks = { "iw29kw5pw2", "ih7kh3ph1iw11kw2sw2", "id4kd2ih5kh3sh2ph1iw7kw3dw1pw2" }

-- A stride that is less than the kernel, equal to it, and more.
windows.strided = { "ih11kh3sh2ph1", "ih8kh2sh2", "ih9kh2sh3", "ih9kh1sh2", "iw37kw7sw4pw3" }

windows.dilated = { "ih11kh3dh1ph2", "ih9kh3dh2ph1iw13kw2dw4", "iw31kw3sw2dw2pw3" }

-- Every remainder of the columns that a kernel keeps in registers, and more than one block of them.
windows.widths = { 2, 3, 4, 5, 6, 7, 13, 15, 27, 29, 57, 131 }

return windows
