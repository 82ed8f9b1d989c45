/-! ## From data to statements

`Claim.Reads` says the same as `Claim.Holds`, in the form that a person writes: with subtraction,
whole exponents, and comparisons of integers. Lean checks each statement against it. -/

def Term.index (a : Term) : Option Index := a.rec
  (fun n => some (.lit n)) (fun _ => none) (fun n => some (.var n)) (fun _ _ => none)
  (fun op _ x => op.rec (x.rec none fun i => some (.minus i)) none none none none)
  (fun op _ _ x y => x.rec none fun i => y.rec none fun j =>
    op.rec (some (.plus i j)) (some (.times i j)) none none none none)
  fun _ _ _ _ => none

section Reading
open Lean.Grind
variable {K : Type} [OrderedField K]

/-- The formula's value or, given a sum so far, the sum with the formula added or subtracted. -/
def Index.readsAfter (ρ : Nat → Int) (a : Index) : Option Int → Int :=
  let after (x : Int) (sofar : Option Int) : Int := sofar.rec x (· + x)
  a.rec (fun n => after (OfNat.ofNat n)) (fun n => after (ρ n))
    (fun _ x sofar => sofar.rec (-x none) (· - x none))
    (fun _ _ x y => after (y (some (x none)))) fun _ _ x y => after (x none * y none)

def Index.reads (ρ : Nat → Int) (a : Index) : Int := a.readsAfter ρ none

theorem Index.reads_eq : reads = value := by
  funext ρ a
  suffices ∀ sofar, a.readsAfter ρ sofar = sofar.rec (a.value ρ) (· + a.value ρ) from this none
  induction a <;> intro sofar <;> cases sofar <;>
    simp only [readsAfter, Int.sub_eq_add_neg] at * <;> simp only [value, *]

def World.power (W : World K) (ρ : Nat → Int) (x y : K) (exponent : Term) : K :=
  match exponent.index with
  | some (.lit n) => x ^ n
  | some a => x ^ a.reads ρ
  | none => W.rpow x y

def Term.readsAfter (W : World K) (a : Term) : (Nat → Int) → Option K → K :=
  let after (x : K) (sofar : Option K) : K := sofar.rec x (· + x)
  a.rec
    (fun n _ => after (OfNat.ofNat n))
    (fun n _ => after (W.real n))
    (fun n ρ => after (ρ n))
    (fun f args ρ => after (W.call f (mapped (·.reads ρ) args)))
    (fun op _ x ρ sofar => match op, sofar with
      | .neg, some s => s - x ρ none
      | op, sofar => after (op.apply W (x ρ none)) sofar)
    (fun op _ b x y ρ => after <| op.rec (y ρ (some (x ρ none))) (x ρ none * y ρ none)
      (x ρ none / y ρ none) (W.power ρ (x ρ none) (y ρ none) b)
      (min (x ρ none) (y ρ none)) (max (x ρ none) (y ρ none)))
    fun l u _ x ρ => after (sum (l.reads ρ) (u.reads ρ) fun i => x (push i ρ) none)

def Claim.Reads (W : World K) (ρ : Nat → Int) (a : Claim) : Prop :=
  a.rec (motive := fun _ => (Nat → Int) → Prop) (fun _ => True) (fun _ => False)
    (fun op l r ρ =>
      let inField := op.apply (l.readsAfter W ρ none) (r.readsAfter W ρ none)
      l.index.rec inField fun i => r.index.rec inField fun j => op.apply (i.reads ρ) (j.reads ρ))
    (fun op _ _ p q ρ => op.rec (p ρ ∧ q ρ) (p ρ ∨ q ρ) (p ρ → q ρ))
    (fun _ p ρ => ∀ i : Int, p (push i ρ)) ρ

theorem Term.index_spec {a : Term} {x} (e : a.index = some x) : a = x.term := by
  induction a generalizing x with
  | unary op a ih =>
    change op.rec (a.index.rec none fun i => some (Index.minus i)) none none none none = some x at e
    cases i : a.index <;> rw [i] at e <;> cases op <;> cases e
    exact congrArg _ (ih i)
  | binary op a b p q =>
    change (a.index.rec none fun i => b.index.rec none fun j =>
      op.rec (some (Index.plus i j)) (some (.times i j)) none none none none) = some x at e
    cases i : a.index <;> rw [i] at e; cases e
    cases j : b.index <;> rw [j] at e; cases e
    cases op <;> cases e <;> exact congrBoth _ (p i) (q j)
  | _ => cases e <;> rfl

theorem World.power_eq (W : World K) (ρ x) (b : Term) :
    W.power ρ x (b.value W ρ) b = W.rpow x (b.value W ρ) := by
  unfold World.power; split
  next e => rw [Term.index_spec e]; exact (W.power_nat _ _).symm
  next e => rw [Term.index_spec e, Index.value_term, Index.reads_eq]; exact (W.whole_power _ _).symm
  rfl

theorem Term.reads_eq (W : World K) (ρ) (a : Term) (sofar : Option K) :
    a.readsAfter W ρ sofar = sofar.rec (a.value W ρ) (· + a.value W ρ) := by
  have after {x y : K} (e : x = y) (s : Option K) : (s.rec x (· + x) : K) = s.rec y (· + y) := e ▸ rfl
  induction a generalizing ρ sofar with
  | num | real | int => rfl
  | call f args => exact after (congrArg (W.call f) (Index.reads_eq ▸ mapped_eq _ args)) _
  | sigma l u a x =>
    refine after (Eq.trans (congrArg _ (funext fun i => x (push i ρ) none)) ?_) _
    rw [Index.reads_eq]; rfl
  | unary op a x =>
    have plain := after (congrArg (op.apply W) (x ρ none)) sofar
    cases op <;> try exact plain
    cases sofar with
    | none => exact plain
    | some s => exact (congrArg (s - ·) (x ρ none)).trans (Ring.sub_eq_add_neg _ _)
  | binary op a b x y =>
    have plain := after (congrBoth (op.apply W) (x ρ none) (y ρ none)) sofar
    cases op
    case add => exact after ((y ρ (some _)).trans (congrArg (· + b.value W ρ) (x ρ none))) _
    case pow =>
      exact after ((congrBoth (W.power ρ · · b) (x ρ none) (y ρ none)).trans (W.power_eq ..)) _
    all_goals exact plain

theorem Claim.reads_eq (W : World K) (ρ) (a : Claim) : a.Reads W ρ = a.Holds W ρ := by
  induction a generalizing ρ with
  | truth | falsity => rfl
  | every a p => exact forall_congr fun i => p (push i ρ)
  | link op a b p q => have := congrBoth (op.apply · ·) (p ρ) (q ρ); cases op <;> exact this
  | relation op a b =>
    have plain := congrBoth (op.apply · ·) (a.reads_eq W ρ none) (b.reads_eq W ρ none)
    dsimp only [Reads]
    cases i : a.index; exact plain
    cases j : b.index; exact plain
    simp only [Holds, Term.index_spec i, Term.index_spec j, Index.value_term, Index.reads_eq]
    cases op <;> simp only [Order.apply, GE.ge, GT.gt, ne_eq, Checked.cast_eq, Checked.cast_le,
      ← Std.not_le]

def World.of (exp log : K → K) (rpow : K → K → K) (laws : RealLaws exp log rpow)
    (real : Nat → K) (call : Nat → List Int → K) : World K :=
  ⟨exp, log, rpow, laws.whole_power, laws.half_power, real, call⟩

theorem exists_rpow : ∃ rpow : K → K → K, (∀ (x : K) (a : Int), rpow x a = x ^ a) ∧
    ∀ (x y : K) (a : Int), x > 0 ∧ 2 * y = a → rpow x y = sqrt (x ^ a) := by
  classical
  have chosen {y : K} {a : Int} (e : y = a) (h : ∃ b : Int, y = b) : h.choose = a :=
    Checked.cast_eq.1 (h.choose_spec.symm.trans e)
  refine ⟨fun x y => if h : ∃ a : Int, y = a then x ^ h.choose
    else if h : ∃ a : Int, 2 * y = a then sqrt (x ^ h.choose) else 0, fun x a => ?_, ?_⟩
  · simp only; rw [dif_pos ⟨a, rfl⟩, chosen rfl]
  · intro x y a ⟨positive, twice⟩
    simp only; split
    next h =>
      have e := h.choose_spec
      generalize h.choose = b at e
      obtain rfl : b + b = a := (Checked.cast_eq (K := K)).1 (by
        rw [Ring.intCast_add, ← twice, e]; clear h e twice chosen positive; grind)
      refine (Law.root_unique _ _ ⟨Preorder.le_of_lt (Law.power_positive x b positive), ?_⟩).symm
      rw [Field.zpow_add (Preorder.ne_of_gt positive), Semiring.pow_two]
    rw [dif_pos ⟨a, twice⟩, chosen twice]

/-- A world for claims that need neither exp nor log. -/
def World.algebraic (real : Nat → K) (call : Nat → List Int → K) : World K :=
  ⟨id, id, exists_rpow.choose, exists_rpow.choose_spec.1, exists_rpow.choose_spec.2, real, call⟩

/-- The values that a statement gives to numbered symbols. -/
def assign {α : Type} (n : Nat) (value : α) (others : Nat → α) (k : Nat) : α :=
  (Nat.beq k n).rec (others k) value

def unused {α : Type} [OfNat α 0] (_ : Nat) : α := 0
def uncalled (_ : Nat) (_ : List Int) : K := 0

theorem Valid.stated {analytic positions claim} (fact : Valid analytic positions claim)
    (W : World K) (ρ) (L : W.Lawful analytic) :
    (given (mapped hypothesis positions) claim).Reads W ρ := by
  have follows := fact.follows W ρ L
  rw [Claim.reads_eq]; clear fact
  induction positions with
  | nil => exact follows (by simp [bits])
  | cons k rest ih =>
    exact fun h => ih fun H => follows fun j used => (testBit_bits.1 used).elim (· ▸ h) (H j)

theorem Valid.reads {positions claim} (fact : Valid false positions claim) (real : Nat → K)
    (call ρ) : (given (mapped hypothesis positions) claim).Reads (.algebraic real call) ρ :=
  fact.stated _ ρ nofun

theorem Valid.readsGiven {analytic positions claim exp log rpow}
    (fact : Valid analytic positions claim) (laws : RealLaws exp log rpow) (real : Nat → K) (call ρ) :
    (given (mapped hypothesis positions) claim).Reads (.of exp log rpow laws real call) ρ :=
  fact.stated _ ρ fun _ => laws

end Reading

theorem Valid.of {analytic positions claim} (h : ∀ {K : Type} [OrderedField K] (W : World K) ρ,
    W.Lawful analytic → (given (mapped hypothesis positions) claim).Reads W ρ) :
    Valid analytic positions claim := by
  refine ⟨fun W ρ L H => ?_⟩
  have stated := (Claim.reads_eq ..).mp (h W ρ L)
  clear h
  induction positions with
  | nil => exact stated
  | cons k rest ih =>
    exact ih (fun j e => H j (testBit_bits.2 (.inr e))) (stated (H k (testBit_bits.2 (.inl rfl))))

def argument (args : List Int) (n : Nat) : Int := prepend args unused n
