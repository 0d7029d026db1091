// RUN: --mem2reg --sccp --cse --dce
!p = !ptr.ptr<#ptr.generic_space>

func.func @promoted(%n: i32, %c: i1, %out: !p) -> (i32, vector<2xf32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sum = ptr.alloca %one x i32 : i32 -> !p
  %scratch = ptr.alloca %one x !p : i32 -> !p
  %unset = memref.alloca() : memref<vector<2xf32>>
  ptr.store %zero, %sum : i32, !p
  scf.for %i = %zero to %n step %one : i32 {
    // Nothing reads this after the iteration, so the loop does not carry it.
    ptr.store %out, %scratch : !p, !p
    %to = ptr.load %scratch : !p -> !p
    ptr.store %i, %to : i32, !p
    scf.if %c {
      %old = ptr.load %sum : !p -> i32
      %new = arith.addi %old, %i : i32
      ptr.store %new, %sum : i32, !p
    }
  }
  %total = ptr.load %sum : !p -> i32
  %any = memref.load %unset[] : memref<vector<2xf32>>
  return %total, %any : i32, vector<2xf32>
}

func.func @kept(%x: i32, %i: index, %out: !p) -> (i32, i32, i8, i32) {
  %one = arith.constant 1 : i32
  %volatile = ptr.alloca %one x i32 : i32 -> !p
  ptr.store %x, %volatile : i32, !p
  %a = ptr.load volatile %volatile : !p -> i32
  %a2 = ptr.load volatile %volatile : !p -> i32
  %atomic = ptr.alloca %one x i32 : i32 -> !p
  ptr.store %x, %atomic atomic monotonic alignment = 4 : i32, !p
  %b = ptr.load %atomic : !p -> i32
  %b2 = ptr.load %out atomic unordered alignment = 4 : !p -> i32
  %punned = ptr.alloca %one x i32 : i32 -> !p
  ptr.store %x, %punned : i32, !p
  %c = ptr.load %punned : !p -> i8
  %itself = ptr.alloca %one x !p : i32 -> !p
  ptr.store %itself, %itself : !p, !p
  %array = memref.alloca() : memref<2xi32>
  memref.store %x, %array[%i] : memref<2xi32>
  %d = memref.load %array[%i] : memref<2xi32>
  %dead = ptr.load %out : !p -> i32
  return %a, %b, %c, %d : i32, i32, i8, i32
}
