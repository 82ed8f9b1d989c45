/-! ## From data to statements

`Claim.Reads` says the same as `Claim.Holds`, in the form that a person writes: with subtraction,
whole exponents, and comparisons of integers. Lean checks each statement against it. -/

def Term.index : Term → Option Index
  | num n => some (.lit n)
  | int n => some (.var n)
  | unary .neg a => match a.index with | some x => some (.minus x) | none => none
  | binary op a b => match op, a.index, b.index with
    | .add, some x, some y => some (.plus x y)
    | .mul, some x, some y => some (.times x y)
    | _, _, _ => none
  | _ => none

section Reading
open Lean.Grind
variable {K : Type} [OrderedField K]

def World.power (W : World K) (ρ : Nat → Int) (x y : K) (exponent : Term) : K :=
  match exponent.index with
  | some (.lit n) => x ^ n
  | some a => x ^ a.value ρ
  | none => W.rpow x y

def Term.reads (W : World K) (ρ : Nat → Int) : Term → K
  | num n => OfNat.ofNat n
  | real n => W.real n
  | int n => ρ n
  | call f args => W.call f (args.map (·.value ρ))
  | unary op a => op.apply W (a.reads W ρ)
  | binary .add a (unary .neg b) => a.reads W ρ - b.reads W ρ
  | binary .pow a b => W.power ρ (a.reads W ρ) (b.reads W ρ) b
  | binary op a b => op.apply W (a.reads W ρ) (b.reads W ρ)
  | sigma a b body => sum (a.value ρ) (b.value ρ) fun i => body.reads W (push i ρ)

def Claim.Reads (W : World K) (ρ : Nat → Int) : Claim → Prop
  | truth => True
  | falsity => False
  | relation op a b => match a.index, b.index with
    | some x, some y => op.apply (x.value ρ) (y.value ρ)
    | _, _ => op.apply (a.reads W ρ) (b.reads W ρ)
  | link op p q => op.apply (p.Reads W ρ) (q.Reads W ρ)
  | every body => ∀ i : Int, body.Reads W (push i ρ)

theorem Term.index_spec {a : Term} {x} (e : a.index = some x) : a = x.term := by
  fun_induction Term.index a generalizing x <;> cases e
  · rfl
  · rfl
  next e ih => exact congrArg _ (ih e)
  next d e p q => exact congrBoth _ (p e) (q d)
  next d e p q => exact congrBoth _ (p e) (q d)

theorem Term.reads_eq (W : World K) (ρ) (a : Term) : a.reads W ρ = a.value W ρ := by
  fun_induction Term.reads W ρ a <;> simp only [value, *]
  · exact Ring.sub_eq_add_neg _ _
  · unfold World.power; split
    next e => rw [index_spec e]; exact (W.power_nat _ _).symm
    next e => rw [index_spec e, Index.value_term]; exact (W.whole_power _ _).symm
    rfl

theorem Claim.reads_eq (W : World K) (ρ) (a : Claim) : a.Reads W ρ = a.Holds W ρ := by
  induction a generalizing ρ <;> simp only [Reads, Holds, Term.reads_eq, *]
  case relation op a b =>
    split
    next x y =>
      rw [Term.index_spec x, Term.index_spec y, Index.value_term, Index.value_term]
      cases op <;> simp only [Order.apply, GE.ge, GT.gt, ne_eq, Checked.cast_eq, Checked.cast_le,
        ← Std.not_le]
    rfl

def World.of (exp log : K → K) (rpow : K → K → K) (laws : RealLaws exp log rpow)
    (real : Nat → K) (call : Nat → List Int → K) : World K :=
  ⟨exp, log, rpow, laws.whole_power, real, call⟩

open Classical in
/-- A world for claims that say nothing of exp, log or powers other than whole ones. -/
def World.algebraic (real : Nat → K) (call : Nat → List Int → K) : World K where
  exp := id
  log := id
  rpow x y := if h : ∃ a : Int, y = a then x ^ h.choose else 0
  whole_power x a := by
    have h : ∃ b : Int, (a : K) = b := ⟨a, rfl⟩
    rw [dif_pos h, ← Checked.cast_eq.1 h.choose_spec]
  real := real
  call := call

/-- The values that a statement gives to numbered symbols. -/
def assign {α : Type} (n : Nat) (value : α) (others : Nat → α) (k : Nat) : α :=
  (Nat.beq k n).rec (others k) value

def unused {α : Type} [OfNat α 0] (_ : Nat) : α := 0
def uncalled (_ : Nat) (_ : List Int) : K := 0

theorem Valid.reads {claim} (fact : Valid false claim) (real : Nat → K) (call ρ) :
    claim.Reads (.algebraic real call) ρ :=
  (Claim.reads_eq ..).mpr (fact.holds _ ρ nofun)

theorem Valid.readsGiven {claim exp log rpow} (fact : Valid true claim)
    (laws : RealLaws exp log rpow) (real : Nat → K) (call ρ) :
    claim.Reads (.of exp log rpow laws real call) ρ :=
  (Claim.reads_eq ..).mpr (fact.holds _ ρ fun _ => laws)

end Reading

theorem Valid.of {analytic claim} (h : ∀ {K : Type} [OrderedField K] (W : World K) ρ,
    W.Lawful analytic → claim.Reads W ρ) : Valid analytic claim :=
  ⟨fun W ρ L => (Claim.reads_eq ..).mp (h W ρ L)⟩

def argument (args : List Int) (n : Nat) : Int := prepend args unused n
