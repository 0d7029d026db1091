// The `index` and `ub` dialects, unrealized casts, and the regions that run once.
func.func @indices(%i: index, %j: index) {
  %add = index.add %i, %j
  %sub = index.sub %i, %j
  %mul = index.mul %i, %j
  %divs = index.divs %i, %j
  %divu = index.divu %i, %j
  %ceildivs = index.ceildivs %i, %j
  %ceildivu = index.ceildivu %i, %j
  %floordivs = index.floordivs %i, %j
  %rems = index.rems %i, %j
  %remu = index.remu %i, %j
  %maxs = index.maxs %i, %j
  %maxu = index.maxu %i, %j
  %mins = index.mins %i, %j
  %minu = index.minu %i, %j
  %shl = index.shl %i, %j
  %shrs = index.shrs %i, %j
  %shru = index.shru %i, %j
  %and = index.and %i, %j
  %or = index.or %i, %j
  %xor = index.xor %i, %j
  %0 = index.cmp slt(%i, %j) {test.note}
  %1 = index.casts %i {test.note} : index to si32
  %2 = index.castu %1 : si32 to index
  %3 = index.sizeof {test.note}
  %4 = index.bool.constant {test.note} true
  %5 = index.bool.constant false
  %6 = ub.poison : f32
  %7 = ub.poison {test.note} <#ub.poison> : memref<?xf32>
  %8:2 = builtin.unrealized_conversion_cast %i, %j : index, index to i64, i64 {test.note}
  %9 = builtin.unrealized_conversion_cast to i64
  return
}

func.func @regions(%i: index, %c: i1, %x: f32) {
  %0:2 = scf.index_switch %i {test.note} -> f32, i1
  case 2 {
    %y = arith.negf %x : f32
    scf.yield %y, %c : f32, i1
  }
  case -1 {
    scf.yield %x, %c : f32, i1
  }
  default {
    %y = arith.addf %x, %x : f32
    scf.yield %y, %c : f32, i1
  }
  scf.index_switch %i
  default {
  }
  scf.index_switch %i
  case 0 {
    scf.yield
  }
  default {
  }
  %1 = scf.execute_region -> f32 no_inline {
    cf.cond_br %c, ^first, ^second(%x : f32)
  ^first:
    scf.yield %x : f32
  ^second(%y: f32):
    scf.yield %y : f32
  } {test.note}
  scf.execute_region {
    scf.yield
  }
  return
}
