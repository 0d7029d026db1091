// One op of each row of the intrinsics' tables. The suite adds a line for each other name of the row.
llvm.mlir.global external thread_local @counter(0 : i32) : i32
llvm.func @general(%f: f32, %i: i32, %l: i64, %b: i8, %p: !llvm.ptr, %q: !llvm.ptr<1>, %v: vector<4xf32>, %w: vector<4xi32>,
                   %m: vector<4xi1>, %ps: vector<4x!llvm.ptr>, %s: vector<[4]xf32>, %h: vector<2xf32>, %c: i1, ...) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %true = llvm.mlir.constant(true) : i1
  %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %tls = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.intr.sqrt(%f) {fastmathFlags = #llvm.fastmath<nnan, afn>} : (f32) -> f32
  llvm.intr.pow(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.fma(%s, %s, %s) : (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> vector<[4]xf32>
  llvm.intr.powi(%f, %i) : (f32, i32) -> f32
  llvm.intr.frexp(%f) : (f32) -> !llvm.struct<(f32, i32)>
  llvm.intr.sincos(%v) : (vector<4xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  llvm.intr.lround(%f) : (f32) -> i64
  "llvm.intr.is.fpclass"(%v) <{bit = 264 : i32}> : (vector<4xf32>) -> vector<4xi1>
  llvm.intr.experimental.constrained.fptrunc %f towardzero ignore : f32 to f16
  llvm.intr.experimental.constrained.sitofp %w dynamic strict : vector<4xi32> to vector<4xf32>
  llvm.intr.experimental.constrained.fpext %f maytrap : f32 to f64
  llvm.intr.assume %c : i1
  llvm.intr.assume %true ["align"(%p, %l : !llvm.ptr, i64), "cold"()] : i1
  llvm.intr.experimental.noalias.scope.decl <id = distinct[0]<>, domain = <id = distinct[1]<>>>
  llvm.intr.bitreverse(%l) : (i64) -> i64
  llvm.intr.smax(%w, %w) : (vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  llvm.intr.fshl(%i, %one, %i) : (i32, i32, i32) -> i32
  llvm.intr.scmp(%i, %one) : (i32, i32) -> i8
  "llvm.intr.abs"(%i) <{is_int_min_poison = true}> : (i32) -> i32
  "llvm.intr.ctlz"(%l) <{is_zero_poison = false}> : (i64) -> i64
  "llvm.intr.sadd.with.overflow"(%w, %w) : (vector<4xi32>, vector<4xi32>) -> !llvm.struct<(vector<4xi32>, vector<4xi1>)>
  "llvm.intr.memcpy"(%p, %q, %l) <{arg_attrs = [{llvm.align = 8 : i64}, {llvm.noundef}, {}], isVolatile = true}> : (!llvm.ptr, !llvm.ptr<1>, i64) -> ()
  "llvm.intr.memcpy.inline"(%q, %p) <{arg_attrs = [{}, {llvm.align = 2 : i64}], isVolatile = false, len = 10 : i32}> : (!llvm.ptr<1>, !llvm.ptr) -> ()
  "llvm.intr.memset"(%q, %b, %i) <{isVolatile = false}> : (!llvm.ptr<1>, i8, i32) -> ()
  "llvm.intr.memset.inline"(%p, %b) <{isVolatile = true, len = 3 : i64}> : (!llvm.ptr, i8) -> ()
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  llvm.intr.lifetime.start %slot : !llvm.ptr
  %fixed = llvm.intr.invariant.start 4, %q : !llvm.ptr<1>
  llvm.intr.invariant.end %fixed, 4, %q : !llvm.ptr<1>
  llvm.intr.launder.invariant.group %q : !llvm.ptr<1>
  llvm.intr.ptrmask %p, %l : (!llvm.ptr, i64) -> !llvm.ptr
  "llvm.intr.threadlocal.address"(%tls) : (!llvm.ptr) -> !llvm.ptr
  llvm.intr.stacksave : !llvm.ptr
  llvm.intr.stackrestore %p : !llvm.ptr
  llvm.intr.vastart %p : !llvm.ptr
  llvm.intr.vacopy %p to %slot : !llvm.ptr, !llvm.ptr
  llvm.intr.trap
  llvm.intr.ubsantrap <{failureKind = 7 : i8}>
  llvm.intr.expect %i, %one : i32
  llvm.intr.expect.with.probability %i, %one, 0.25 : i32
  "llvm.intr.is.constant"(%f) : (f32) -> i1
  llvm.intr.ssa.copy %f : f32
  "llvm.intr.annotation"(%l, %q, %q, %i) : (i64, !llvm.ptr<1>, !llvm.ptr<1>, i32) -> i64
  "llvm.intr.ptr.annotation"(%p, %q, %q, %i, %q) : (!llvm.ptr, !llvm.ptr<1>, !llvm.ptr<1>, i32, !llvm.ptr<1>) -> !llvm.ptr
  "llvm.intr.var.annotation"(%p, %q, %q, %i, %q) : (!llvm.ptr, !llvm.ptr<1>, !llvm.ptr<1>, i32, !llvm.ptr<1>) -> ()
  llvm.intr.masked.load %q, %m {alignment = 2 : i32, nontemporal} : (!llvm.ptr<1>, vector<4xi1>) -> vector<4xf32>
  llvm.intr.masked.gather %ps, %m, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %ps, %q, %m {alignment = 16 : i32} : vector<4x!llvm.ptr>, vector<4xi1> into !llvm.ptr<1>
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 1 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  "llvm.intr.masked.expandload"(%p, %m, %v) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}]}> : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.compressstore"(%v, %p, %m) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  llvm.intr.get.active.lane.mask %l, %l : i64, i64 to vector<[4]xi1>
  "llvm.intr.vector.reduce.add"(%w) : (vector<4xi32>) -> i32
  "llvm.intr.vector.reduce.fadd"(%f, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  llvm.intr.vector.extract %s[4] : vector<4xf32> from vector<[4]xf32>
  llvm.intr.vector.insert %h, %v[2] : vector<2xf32> into vector<4xf32>
  "llvm.intr.vector.interleave2"(%h, %h) : (vector<2xf32>, vector<2xf32>) -> vector<4xf32>
  "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  llvm.intr.stepvector : vector<[2]xi64>
  "llvm.intr.vscale"() : () -> i64
  llvm.intr.matrix.multiply %v, %h {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 1 : i32} : (vector<4xf32>, vector<2xf32>) -> vector<2xf32>
  llvm.intr.matrix.transpose %v {columns = 1 : i32, rows = 4 : i32} : vector<4xf32> into vector<4xf32>
  llvm.intr.matrix.column.major.load %p, <stride = %l> {columns = 4 : i32, isVolatile = false, rows = 1 : i32} : vector<4xf32> from !llvm.ptr stride i64
  llvm.intr.matrix.column.major.store %v, %p, <stride = %l> {columns = 1 : i32, isVolatile = true, rows = 4 : i32} : vector<4xf32> to !llvm.ptr stride i64
  "llvm.intr.vp.add"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  "llvm.intr.vp.fadd"(%v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.vp.fneg"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.vp.fma"(%v, %v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.vp.trunc"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi8>
  "llvm.intr.vp.zext"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  "llvm.intr.vp.sext"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  "llvm.intr.vp.fptrunc"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf16>
  "llvm.intr.vp.fpext"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf64>
  "llvm.intr.vp.fptosi"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi8>
  "llvm.intr.vp.fptoui"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi8>
  "llvm.intr.vp.sitofp"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xbf16>
  "llvm.intr.vp.uitofp"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf64>
  "llvm.intr.vp.ptrtoint"(%ps, %m, %i) : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi64>
  "llvm.intr.vp.inttoptr"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4x!llvm.ptr>
  "llvm.intr.vp.reduce.add"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  "llvm.intr.vp.reduce.fadd"(%f, %v, %m, %i) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  "llvm.intr.vp.select"(%m, %v, %v, %i) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
  "llvm.intr.vp.load"(%q, %m, %i) : (!llvm.ptr<1>, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.vp.store"(%v, %p, %m, %i) : (vector<4xf32>, !llvm.ptr, vector<4xi1>, i32) -> ()
  "llvm.intr.experimental.vp.strided.load"(%p, %l, %m, %i) : (!llvm.ptr, i64, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.experimental.vp.strided.store"(%v, %p, %i, %m, %i) : (vector<4xf32>, !llvm.ptr, i32, vector<4xi1>, i32) -> ()
  llvm.return
}

llvm.func @nvvm(%i: i32, %n: i32, %l: i64, %f: f32, %c: i1) {
  nvvm.read.ptx.sreg.tid.x range <i32, 1, 2> : i32
  nvvm.read.ptx.sreg.clock : i32
  nvvm.read.ptx.sreg.total.smem.size : i32
  nvvm.read.ptx.sreg.clock64 : i64
  nvvm.barrier0
  nvvm.barrier
  nvvm.barrier id = %i
  nvvm.barrier id = %i number_of_threads = %n
  %all = nvvm.barrier #nvvm.reduction<and> %n -> i32
  %count = nvvm.barrier #nvvm.reduction<popc> %n -> i32
  nvvm.bar.warp.sync %i : i32
  nvvm.cluster.arrive {aligned}
  nvvm.cluster.arrive
  nvvm.memory.barrier <cta>
  nvvm.memory.barrier <cluster>
  nvvm.memory.barrier <gpu>
  nvvm.memory.barrier #nvvm.mem_scope<sys>
  nvvm.fence.sc.cluster
  nvvm.nanosleep %i
  nvvm.shfl.sync bfly %i, %f, %n, %i {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  nvvm.shfl.sync down %i, %n, %n, %i : i32 -> i32
  nvvm.vote.sync ballot %i, %c -> i32
  nvvm.vote.sync uni %i, %c -> i1
  nvvm.match.sync any %i, %n : i32 -> i32
  nvvm.match.sync all %i, %l : i64 -> !llvm.struct<(i32, i1)>
  nvvm.redux.sync umax %n, %i : i32 -> i32
  nvvm.redux.sync fmin %f, %i {abs = true, nan = true} : f32 -> f32
  nvvm.rcp.approx.ftz.f %f : f32
  llvm.return
}

llvm.func @rocdl(%i: i32, %n: i32, %f: f32, %c: i1) {
  rocdl.workitem.id.x range <i32, 0, 64> : i32
  rocdl.workgroup.dim.x range <i32, 1, 65> : i64
  rocdl.barrier
  rocdl.s.barrier
  rocdl.s.barrier.signal id = -1
  rocdl.s.barrier.wait id = -1
  rocdl.s.waitcnt 0
  rocdl.s.wait.dscnt 1
  rocdl.s.sleep 2
  rocdl.s.setprio 3
  rocdl.sched.barrier 0
  %mask = llvm.mlir.constant(31 : i32) : i32
  rocdl.mbcnt.lo %i, %mask : (i32, i32) -> i32
  rocdl.ballot %c : i64
  rocdl.readfirstlane %f : f32
  rocdl.readlane %f, %i : (f32, i32) -> f32
  rocdl.rcp %f f32 -> f32
  llvm.return
}
