// Every vector op, with its optional parts.
!v = vector<4xf32>
!m = memref<8x?xf32, #gpu.address_space<workgroup>>

func.func @lanes(%x: f32, %v: !v, %one: vector<1xf32>, %i: index, %s: vector<[4]xi32>) {
  %0 = vector.broadcast %x : f32 to !v
  %1 = vector.broadcast %one {note} : vector<1xf32> to !v
  %2 = vector.broadcast %i : index to vector<[2]xindex>
  %3 = vector.extract %v[3] : f32 from !v
  %4 = vector.extract %s[%i] {note} : i32 from vector<[4]xi32>
  %5 = vector.extract %v[-1] : f32 from !v
  %6 = vector.insert %x, %v [0] : f32 into !v
  %7 = vector.insert %x, %v [%i] {note} : f32 into !v
  %8 = vector.from_elements %x, %3 {note} : vector<2xf32>
  %9:2 = vector.to_elements %8 : vector<2xf32>
  %10 = vector.shuffle %v, %one [4, -1, 0] : !v, vector<1xf32>
  %11 = vector.fma %v, %v, %v : !v
  %12 = vector.step : vector<3xindex>
  %13 = vector.create_mask %i : vector<4xi1>
  %14 = vector.constant_mask [3] : vector<4xi1>
  return
}

func.func @reductions(%x: f32, %v: !v, %n: vector<2xindex>) {
  %0 = vector.reduction <add>, %v : !v into f32
  %1 = vector.reduction <mul>, %v, %x fastmath<reassoc> {note} : !v into f32
  %2 = vector.reduction <minnumf>, %v : !v into f32
  %3 = vector.reduction <maxnumf>, %v : !v into f32
  %4 = vector.reduction <minimumf>, %v : !v into f32
  %5 = vector.reduction <maximumf>, %v, %x : !v into f32
  %6 = vector.reduction <minui>, %n : vector<2xindex> into index
  %7 = vector.reduction <minsi>, %n : vector<2xindex> into index
  %8 = vector.reduction <maxui>, %n : vector<2xindex> into index
  %9 = vector.reduction <maxsi>, %n : vector<2xindex> into index
  %10 = vector.reduction <and>, %n : vector<2xindex> into index
  %11 = vector.reduction <or>, %n : vector<2xindex> into index
  %12 = vector.reduction <xor>, %n : vector<2xindex> into index
  return
}

func.func @accesses(%m: !m, %rows: memref<2x!v>, %i: index, %mask: vector<4xi1>, %steps: vector<4xi32>) {
  %0 = vector.load %m[%i, %i] : !m, !v
  %1 = vector.load %rows[%i] {alignment = 16 : i64, nontemporal = true} : memref<2x!v>, !v
  vector.store %0, %m[%i, %i] {nontemporal = true} : !m, !v
  %3 = vector.maskedload %m[%i, %i], %mask, %0 {alignment = 8 : i64} : !m, vector<4xi1>, !v into !v
  vector.maskedstore %m[%i, %i], %mask, %0 : !m, vector<4xi1>, !v
  %4 = vector.gather %m[%i, %i] [%steps], %mask, %0 : !m, vector<4xi32>, vector<4xi1>, !v into !v
  vector.scatter %m[%i, %i] [%steps], %mask, %0 {alignment = 4 : i64} : !m, vector<4xi32>, vector<4xi1>, !v
  return
}
