!p = !ptr.ptr<#ptr.generic_space>
func.func @f() {

  return
}
  %r = ptr.constant #ptr.address<0x10000> : !p
