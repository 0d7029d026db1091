// Every arith op but the scaling ones, on scalars and vectors, with flags and predicates.
func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -1 : i64
  %2 = arith.constant {note} 7 : index
  %3 = arith.constant 2.5e-1 : f16
  %4 = arith.constant dense<[1, -2, 3, -4]> : vector<4xi8>
  %5 = arith.constant dense<0.5> : vector<2xf64>
  %6 = index.constant 0
  %7 = index.constant -9223372036854775808
  return
}

func.func @integers(%a: i32, %n: index, %v: vector<4xi8>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %n, %n overflow<nsw> : index
  %2 = arith.subi %v, %v overflow<nuw> : vector<4xi8>
  %3 = arith.muli %a, %a overflow<nuw, nsw> {note} : i32
  %4 = arith.muli %a, %a overflow<none> : i32
  %5 = arith.shli %a, %a overflow<nsw> : i32
  %6 = arith.divsi %a, %a : i32
  %7 = arith.divsi %v, %v exact : vector<4xi8>
  %8 = arith.divui %a, %a : i32
  %9 = arith.divui %v, %v exact : vector<4xi8>
  %10 = arith.shrsi %a, %a : i32
  %11 = arith.shrsi %v, %v exact : vector<4xi8>
  %12 = arith.shrui %a, %a : i32
  %13 = arith.shrui %v, %v exact : vector<4xi8>
  %14 = arith.ceildivsi %a, %a : i32
  %15 = arith.ceildivui %n, %n : index
  %16 = arith.floordivsi %v, %v : vector<4xi8>
  %17 = arith.remsi %a, %a : i32
  %18 = arith.remui %n, %n : index
  %19 = arith.andi %v, %v : vector<4xi8>
  %20 = arith.ori %a, %a : i32
  %21 = arith.xori %n, %n : index
  %22 = arith.maxsi %v, %v : vector<4xi8>
  %23 = arith.maxui %a, %a : i32
  %24 = arith.minsi %n, %n : index
  %25 = arith.minui %v, %v : vector<4xi8>
  %26:2 = arith.addui_extended %a, %a : i32, i1
  %27:2 = arith.addui_extended %v, %v : vector<4xi8>, vector<4xi1>
  %28:2 = arith.mulsi_extended %a, %a : i32
  %29:2 = arith.mului_extended %v, %v : vector<4xi8>
  return
}

func.func @floats(%x: f32, %v: vector<2xf64>) {
  %0 = arith.negf %x : f32
  %1 = arith.negf %v fastmath<fast> : vector<2xf64>
  %2 = arith.addf %x, %x fastmath<none> : f32
  %3 = arith.subf %v, %v fastmath<reassoc> : vector<2xf64>
  %4 = arith.mulf %x, %x fastmath<contract> : f32
  %5 = arith.divf %v, %v fastmath<arcp> : vector<2xf64>
  %6 = arith.remf %x, %x fastmath<afn> : f32
  %7 = arith.maximumf %v, %v fastmath<nnan> : vector<2xf64>
  %8 = arith.minimumf %x, %x fastmath<ninf> : f32
  %9 = arith.maxnumf %v, %v fastmath<nsz> : vector<2xf64>
  %10 = arith.minnumf %x, %x fastmath<nsz, nnan,ninf> : f32
  return
}

func.func @casts(%a: i32, %n: index, %x: f32, %v: vector<4xi8>) {
  %0 = arith.extsi %a : i32 to i128
  %1 = arith.extui %v : vector<4xi8> to vector<4xi16>
  %2 = arith.trunci %a : i32 to i1
  %3 = arith.trunci %a overflow<nsw, nuw> : i32 to i8
  %4 = arith.extf %x : f32 to f80
  %5 = arith.extf %x fastmath<contract> : f32 to f64
  %6 = arith.truncf %x : f32 to bf16
  %7 = arith.truncf %x to_nearest_even : f32 to f16
  %8 = arith.truncf %x downward : f32 to f16
  %9 = arith.truncf %x upward : f32 to f16
  %10 = arith.truncf %x toward_zero : f32 to f16
  %11 = arith.truncf %x to_nearest_away fastmath<fast> : f32 to f16
  %12 = arith.sitofp %a : i32 to f64
  %13 = arith.uitofp %v : vector<4xi8> to vector<4xf32>
  %14 = arith.fptosi %x : f32 to i64
  %15 = arith.fptoui %x : f32 to i8
  %16 = arith.index_cast %n : index to i16
  %17 = arith.index_castui %v : vector<4xi8> to vector<4xindex>
  %18 = arith.bitcast %x : f32 to i32
  return
}

func.func @comparisons(%a: i32, %x: f32, %c: i1, %v: vector<4xi8>, %mask: vector<4xi1>) {
  %0 = arith.cmpi eq, %a, %a : i32
  %1 = arith.cmpi ne, %a, %a : i32
  %2 = arith.cmpi slt, %a, %a : i32
  %3 = arith.cmpi sle, %a, %a : i32
  %4 = arith.cmpi sgt, %a, %a : i32
  %5 = arith.cmpi sge, %a, %a : i32
  %6 = arith.cmpi ult, %a, %a : i32
  %7 = arith.cmpi ule, %a, %a : i32
  %8 = arith.cmpi ugt, %a, %a : i32
  %9 = arith.cmpi uge, %v, %v : vector<4xi8>
  %10 = arith.cmpf false, %x, %x : f32
  %11 = arith.cmpf oeq, %x, %x : f32
  %12 = arith.cmpf ogt, %x, %x : f32
  %13 = arith.cmpf oge, %x, %x : f32
  %14 = arith.cmpf olt, %x, %x : f32
  %15 = arith.cmpf ole, %x, %x : f32
  %16 = arith.cmpf one, %x, %x : f32
  %17 = arith.cmpf ord, %x, %x : f32
  %18 = arith.cmpf ueq, %x, %x : f32
  %19 = arith.cmpf ugt, %x, %x : f32
  %20 = arith.cmpf uge, %x, %x : f32
  %21 = arith.cmpf ult, %x, %x : f32
  %22 = arith.cmpf ule, %x, %x : f32
  %23 = arith.cmpf une, %x, %x : f32
  %24 = arith.cmpf uno, %x, %x : f32
  %25 = arith.cmpf true, %x, %x fastmath<nnan> : f32
  %26 = arith.select %c, %a, %a : i32
  %27 = arith.select %c, %v, %v : vector<4xi8>
  %28 = arith.select %mask, %v, %v : vector<4xi1>, vector<4xi8>
  return
}
