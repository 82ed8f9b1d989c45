/-! ## Definitions

States are numbered from 0, and a law lists the chance of each. -/

structure Move where
  source : Nat
  target : Nat
  chance : Rat

def IsLaw (p : List Rat) : Prop := (∀ x ∈ p, 0 ≤ x) ∧ p.sum = 1

/-- From each of the `m` states, the moves lead to states and their chances are a law. -/
def IsChain (m : Nat) (chain : List Move) : Prop :=
  (∀ e ∈ chain, e.source < m ∧ e.target < m) ∧
    ∀ i < m, IsLaw ((chain.filter (·.source == i)).map (·.chance))

/-- The chain that a machine follows: `on` has the moves on each observation. -/
def under (observations : List Rat) (on : List (List Move)) : List Move :=
  (observations.zip on).flatMap fun (p, moves) =>
    moves.map fun e => ⟨e.source, e.target, p * e.chance⟩

/-- The law one step later. -/
def step (chain : List Move) (p : List Rat) : List Rat :=
  (List.range p.length).map fun j =>
    ((chain.filter (·.target == j)).map fun e => p.getD e.source 0 * e.chance).sum

/-- The law `n` steps later. It is empty if mass is lost on the way. -/
def after (chain : List Move) : Nat → List Rat → List Rat
  | 0, p => p
  | n + 1, p => if p.sum = 1 then after chain n (step chain p) else []

/-- The balance equations. -/
def IsStationary (m : Nat) (chain : List Move) (p : List Rat) : Prop :=
  p.length = m ∧ IsLaw p ∧ step chain p = p

/-- Every state leads to one of `roots`, since it can move to a state at a smaller distance.
With a single root there is one recurrent class, and so just one stationary law. -/
def LeadsTo (m : Nat) (chain : List Move) (roots distance : List Nat) : Prop :=
  ∀ i < m, i ∈ roots ∨
    ∃ e ∈ chain, e.source = i ∧ distance.getD e.target 0 < distance.getD i 0 ∧ 0 < e.chance

def mean (p f : List Rat) : Rat := (List.zipWith (· * ·) p f).sum

/-- `f` is 1 at `root` and 0 at the other roots, and a step does not change its mean, from any
state. If every state leads to a root, `f` is the chance of ending in the class of `root`. -/
def IsAbsorption (m : Nat) (chain : List Move) (roots : List Nat) (root : Nat) (f : List Rat) : Prop :=
  f.length = m ∧ (∀ r ∈ roots, f.getD r 0 = if r = root then 1 else 0) ∧
    ∀ i < m, ((chain.filter (·.source == i)).map fun e => e.chance * f.getD e.target 0).sum = f.getD i 0

def mass (p : List Rat) (states : List Nat) : Rat := (states.map (p.getD · 0)).sum

/-- Whatever has no chance under one law has none under the other. -/
def SameSupport (p q : List Rat) : Prop := ∀ pair ∈ p.zip q, pair.1 = 0 ↔ pair.2 = 0

/-- The greatest likelihood ratio over the least, for laws with the same support. -/
def spread (p q : List Rat) : Rat :=
  let ratios := ((p.zip q).filter (·.2 ≠ 0)).map fun (x, y) => x / y
  ratios.max?.getD 0 / ratios.min?.getD 0

instance : Decidable (IsLaw p) := by unfold IsLaw; infer_instance
instance : Decidable (IsChain m chain) := by unfold IsChain; infer_instance
instance : Decidable (IsStationary m chain p) := by unfold IsStationary; infer_instance
instance : Decidable (LeadsTo m chain roots distance) := by unfold LeadsTo; infer_instance
instance : Decidable (IsAbsorption m chain roots r f) := by unfold IsAbsorption; infer_instance
instance : Decidable (SameSupport p q) := by unfold SameSupport; infer_instance
