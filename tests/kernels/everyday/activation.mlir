// An activation that is chosen at launch, four floats for each thread. The last four need not be there.
// Right: out = GELU(in) for kind 0, in * tanh(softplus(in)) for 1, and in * sigmoid(in) otherwise.
!v = vector<4xf32>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @activation(%in: memref<?xf32>, %out: memref<?xf32>, %kind: index) kernel {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %one = arith.constant dense<1.0> : !v
      %half = arith.constant dense<0.5> : !v
      %root = arith.constant dense<0.707106781> : !v
      %unused = ub.poison : !v
      %id = gpu.global_id x
      %i = arith.muli %id, %c4 : index
      %n = memref.dim %in, %c0 : memref<?xf32>
      %left = arith.subi %n, %i : index
      %mask = vector.create_mask %left : vector<4xi1>
      %x = vector.maskedload %in[%i], %mask, %unused : memref<?xf32>, vector<4xi1>, !v into !v
      %gate = scf.index_switch %kind -> !v
      case 0 {
        %scaled = arith.mulf %x, %root : !v
        %erf = math.erf %scaled : !v
        %cdf = vector.fma %erf, %half, %half : !v
        scf.yield %cdf : !v
      }
      case 1 {
        %exp = math.exp %x : !v
        %softplus = math.log1p %exp : !v
        %tanh = math.tanh %softplus : !v
        scf.yield %tanh : !v
      }
      default {
        %minus = arith.negf %x : !v
        %exp = math.exp %minus : !v
        %sum = arith.addf %one, %exp : !v
        %sigmoid = arith.divf %one, %sum : !v
        scf.yield %sigmoid : !v
      }
      %y = arith.mulf %x, %gate : !v
      vector.maskedstore %out[%i], %mask, %y : memref<?xf32>, vector<4xi1>, !v
      gpu.return
    }
  }
}
