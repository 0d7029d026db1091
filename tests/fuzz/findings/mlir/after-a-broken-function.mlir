"func.func"() <{function_type = () -> (), sym_name = "f"}> ({
  // This body is stepped over, and is longer than all of the next op.
  func.return
}) : () -> !broken
func.func private @g()
