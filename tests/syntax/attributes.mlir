// Builtin attributes at their edge values.
#answer = 42 : i16
#nested = [#answer, {inner = #answer}]

func.func private @integers() attributes {
  untyped = 5, hex = 0xFF : i32, negative_hex = -0x10 : i8, wraps = 255 : i8, index = -3 : index,
  bools = [true, false, 1 : i1, 0 : i1, -1 : si1, 1 : ui1],
  i64_min = -9223372036854775808, i64_max = 9223372036854775807,
  ui64_max = 18446744073709551615 : ui64, si8_min = -128 : si8, ui8_max = 255 : ui8,
  i128_min = -170141183460469231731687303715884105728 : i128,
  ui128_max = 340282366920938463463374607431768211455 : ui128,
  odd = 0x1FFFFFFFFFFFFFFFF : i67, i256 = 0x100000000000000000000000000000000000000000000000001 : i256
}

func.func private @floats() attributes {
  untyped = 1.5, bare_point = 2., exponents = [1.0e10, 1.25E-3, 3.e+2],
  negative_zero = [-0.0, -0.0 : f32, -0.0 : f16],
  inexact = [0.1, 0.1 : f32, 0.1 : f16, 0.1 : bf16, 0.30000000000000004, 16777217.0 : f32],
  largest = [1.7976931348623157e308, 3.40282347e38 : f32, 65504.0 : f16],
  denormal = [4.9406564584124654e-324, 1.0e-45 : f32, 0x0001 : f16, 0x007F : bf16],
  infinite = [0x7F800000 : f32, 0xFFF0000000000000 : f64, 0x7C00 : f16],
  nan = [0x7FC00000 : f32, 0xFFC12345 : f32, 0x7F800001 : f32, 0x7FF4000000ABCDEF : f64, 0x7E01 : f16, 0x7FC1 : bf16],
  wide = [1.5 : f80, -2.25 : f128, 0x7FFFC000000000000001 : f80, 0x7FFF8000000000000000000000000001 : f128]
}

func.func private @strings() attributes {
  empty = "", escapes = "tab\t newline\n quote\" backslash\\ nul\00 bell\07",
  unicode = "größe → 世界", not_utf8 = "\FF\FE\80\c3", no_comment = "a // b", typed = "text" : i32
}

func.func private @containers() attributes {
  flag, spelled_out = unit, empty_array = [], empty_dictionary = {},
  mixed = [1, 2.0, "three", unit, [[], [4 : i8]], {z = 1, a}], aliased = #nested,
  "key with spaces" = 1, "1st" = 2, dotted.key$ = 3, "\C3\A9" = 4
}

func.func private @references() attributes {
  flat = @integers, quoted = @"x y", nested = @outer::@"in ner"::@leaf,
  types = [i32, memref<?xf32>, (i1) -> (f32, f32), !llvm.ptr<1>, none],
  layouts = [strided<[?, -1], offset: ?>, strided<[]>]
}

func.func private @dense_elements() attributes {
  nested = dense<[[[1, 2], [3, 4]], [[5, 6], [7, -8]]]> : tensor<2x2x2xi8>,
  splat = dense<7> : vector<2x3xi32>, written_out_splat = dense<[3, 3, 3]> : tensor<3xi64>,
  scalable = dense<1.0> : vector<[4]xf32>, rank_zero = dense<9> : tensor<i16>, empty = dense<> : tensor<0xf32>,
  index = dense<[0, -1]> : vector<2xindex>, unsigned = dense<[0, 18446744073709551615]> : tensor<2xui64>,
  odd = dense<[-4, 3]> : tensor<2xi3>, wide = dense<[18446744073709551616, -1]> : tensor<2xi128>,
  floats = dense<[-0.0, 0x7FC00001, 1.0e-45, 0xFF800000]> : vector<4xf32>,
  zeros_differ = dense<[0.0, -0.0]> : tensor<2xf64>, halves = dense<[0.5, -3.0]> : tensor<2xbf16>,
  bits = dense<[true, false, false, true, true, false, true, false, true]> : vector<9xi1>,
  bit_splat = dense<true> : vector<12xi1>, hex_bits = dense<"0x5901"> : tensor<9xi1>,
  hex = dense<"0x01000200FFFF0080"> : tensor<2x2xi16>, hex_splat = dense<"0x0000803F"> : tensor<3xf32>
}

// Past 100 elements mlir-opt prints a hex string.
func.func private @long_dense_elements() attributes {
  values = dense<[
    -2000, -1963, -1926, -1889, -1852, -1815, -1778, -1741, -1704, -1667, -1630, -1593, -1556, -1519, -1482, -1445, -1408,
    -1371, -1334, -1297, -1260, -1223, -1186, -1149, -1112, -1075, -1038, -1001, -964, -927, -890, -853, -816, -779,
    -742, -705, -668, -631, -594, -557, -520, -483, -446, -409, -372, -335, -298, -261, -224, -187, -150,
    -113, -76, -39, -2, 35, 72, 109, 146, 183, 220, 257, 294, 331, 368, 405, 442, 479,
    516, 553, 590, 627, 664, 701, 738, 775, 812, 849, 886, 923, 960, 997, 1034, 1071, 1108,
    1145, 1182, 1219, 1256, 1293, 1330, 1367, 1404, 1441, 1478, 1515, 1552, 1589, 1626, 1663, 1700, 1737
  ]> : tensor<102xi16>
}

func.func private @dense_arrays() attributes {
  empty = array<i32>, bits = array<i1: true, false>, bytes = array<i8: -128, 127>, shorts = array<i16: 0x7FFF>,
  words = array<i32: 1, -2, 3>, longs = array<i64: -9223372036854775808, 9223372036854775807>,
  singles = array<f32: -0.0, 0.1, 0x7FC00001>, doubles = array<f64: 1.0e-310, 2.5>
}
