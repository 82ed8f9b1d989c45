/-! ## Definitions

States are numbered from 0, and a law lists the chance of each. -/

/-- For each state in turn, its moves: the next state and the chance of going there. -/
abbrev Chain := List (List (Nat × Rat))

def IsLaw (p : List Rat) : Prop := (∀ x ∈ p, 0 ≤ x) ∧ p.sum = 1

def IsChain (m : Nat) (chain : Chain) : Prop :=
  chain.length = m ∧ ∀ moves ∈ chain, (∀ move ∈ moves, move.1 < m) ∧ IsLaw (moves.map (·.2))

/-- The chain that a machine follows: `on` has its moves on each observation. -/
def under (m : Nat) (observations : List Rat) (on : List Chain) : Chain :=
  (observations.zip on).foldr (init := List.replicate m []) fun (p, chain) =>
    List.zipWith (fun moves others => moves.map (fun (j, x) => (j, p * x)) ++ others) chain

/-- The entry at a position, or 0. Recursors are what Lean's kernel runs fastest. -/
def entry {α : Type} [OfNat α 0] (items : List α) : Nat → α :=
  items.rec (fun _ => 0) fun x _ later i => i.rec x fun k _ => later k

/-- The total chance of the moves to state `j`. -/
def arriving (moves : List (Nat × Rat)) (j : Nat) : Rat :=
  moves.rec 0 fun move _ rest => (Nat.beq move.1 j).rec rest (move.2 + rest)

/-- The law one step later. -/
def step (chain : Chain) (p : List Rat) : List Rat :=
  let flows := (p.zip chain).flatMap fun (x, moves) => moves.map fun (j, y) => (j, x * y)
  (List.range p.length).map (arriving flows)

/-- Two steps at a time. -/
def twice (chain : Chain) : Chain :=
  let states := List.range chain.length
  chain.map fun moves => states.zip (step chain (states.map (arriving moves)))

/-- The law `n` steps later, by repeated squaring. It is empty if `n` has too many binary digits. -/
def after (chain : Chain) (n : Nat) (p : List Rat) : (digits : Nat := 64) → List Rat
  | 0 => []
  | digits + 1 => if n = 0 then p else
    after (twice chain) (n / 2) (if n % 2 = 1 then step chain p else p) digits

/-- The balance equations. -/
def IsStationary (chain : Chain) (p : List Rat) : Prop :=
  p.length = chain.length ∧ IsLaw p ∧ step chain p = p

/-- Every state leads to one of `roots`, since it can move to a state at a smaller distance.
With a single root there is one recurrent class, and so just one stationary law. -/
def LeadsTo (chain : Chain) (roots distance : List Nat) : Prop :=
  ∀ row ∈ chain.zipIdx, row.2 ∈ roots ∨
    ∃ move ∈ row.1, entry distance move.1 < entry distance row.2 ∧ 0 < move.2

def mean (p f : List Rat) : Rat := (List.zipWith (· * ·) p f).sum

/-- `f` is 1 at `root` and 0 at the other roots, and from no state does a step change its mean.
If every state leads to a root, `f` is the chance of ending in the class of `root`. -/
def IsAbsorption (chain : Chain) (roots : List Nat) (root : Nat) (f : List Rat) : Prop :=
  (∀ r ∈ roots, entry f r = if r = root then 1 else 0) ∧
    chain.map (fun moves => (moves.map fun (j, x) => x * entry f j).sum) = f

def mass (p : List Rat) (states : List Nat) : Rat := (states.map (entry p)).sum

/-- Whatever has no chance under one law has none under the other. -/
def SameSupport (p q : List Rat) : Prop := ∀ pair ∈ p.zip q, pair.1 = 0 ↔ pair.2 = 0

/-- The greatest likelihood ratio over the least, for laws with the same support. -/
def spread (p q : List Rat) : Rat :=
  let ratios := ((p.zip q).filter (·.2 ≠ 0)).map fun (x, y) => x / y
  ratios.max?.getD 0 / ratios.min?.getD 0

instance : Decidable (IsLaw p) := by unfold IsLaw; infer_instance
instance : Decidable (IsChain m chain) := by unfold IsChain; infer_instance
instance : Decidable (IsStationary chain p) := by unfold IsStationary; infer_instance
instance : Decidable (LeadsTo chain roots distance) := by unfold LeadsTo; infer_instance
instance : Decidable (IsAbsorption chain roots r f) := by unfold IsAbsorption; infer_instance
instance : Decidable (SameSupport p q) := by unfold SameSupport; infer_instance
