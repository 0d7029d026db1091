// Unknown ops, types and attributes; needs --allow-unregistered-dialect.
!queue = !acme.queue<f32, depth = 4>
#policy = #acme.policy<[fast, {retries = 2}], "a > b">

"acme.config"() {policy = #policy} : () -> ()

func.func private @types(!acme.token, !queue, !acme<"quoted body">, !acme.map<(i32) -> <nested<1>>>, tuple<!acme.token, i8>)

func.func private @attributes() attributes {
  bare = #acme.flag, typed = #acme.number<12> : i32, quoted = #acme<"}])>\22">, spaced = #acme<kind wide>
}

func.func @ops(%q: !queue, %x: i32 {acme.role = #policy}) -> i32 {
  "acme.barrier"() : () -> ()
  %r:2 = "acme.pop"(%q) <{blocking, timeout = 10 : i64}> {timeout = "not the property"} : (!queue) -> (f32, !acme.token)
  "acme.tagged"(%r#1) <[1, 2]> : (!acme.token) -> ()
  "acme.name with spaces"() : () -> ()
  %s = "acme.regions"(%x) ({
  ^head(%i: i32):
    %sum = arith.addi %i, %x : i32
    "acme.jump"(%sum)[^tail] : (i32) -> ()
  ^tail(%j: i32):
    "acme.yield"(%j) : (i32) -> ()
  }, {
  }, {
  ^empty:
  }) : (i32) -> i32
  "acme.fork"(%s)[^left, ^right, ^left] <{weights = array<i32: 1, 2, 3>}> : (i32) -> ()
^left:
  return %s : i32
^right(%y: i32):
  "acme.trap"(%y) : (i32) -> () loc("acme.src":3:4)
}

// One block in an unknown op may be a graph, where uses can come first.
"acme.circuit"() ({
  %out = "acme.register"(%next) : (i1) -> i1
  %next = "acme.not"(%out) : (i1) -> i1
}) : () -> ()
