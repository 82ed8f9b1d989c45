/-! ## The rules

Each rule of symfm's kernel is a function here, and carries the proof that it is sound. A rule
that does not apply gives `none`. -/

def World.Lawful {K : Type} [OrderedField K] (W : World K) (analytic : Bool) : Prop :=
  analytic = true → RealLaws W.exp W.log W.rpow

def given (hypotheses : List Claim) (claim : Claim) : Claim :=
  hypotheses.rec claim fun h _ rest => .link .implies h rest

/-- A set of hypotheses is a number, with a bit for each. -/
def bits (positions : List Nat) : Nat := positions.rec 0 fun k _ => Nat.lor (Nat.pow 2 k)

def within (uses allowed : Nat) : Bool := Nat.beq (Nat.lor uses allowed) allowed

theorem testBit_bits {k j rest} :
    (bits (k :: rest)).testBit j = true ↔ k = j ∨ (bits rest).testBit j = true := by
  show (2 ^ k ||| bits rest).testBit j = true ↔ _; simp [Nat.testBit_two_pow]

theorem within_spec {uses allowed k} (h : within uses allowed = true)
    (used : uses.testBit k = true) : allowed.testBit k = true := by
  rw [← Nat.eq_of_beq_eq_true h]; exact (Nat.testBit_or ..).trans (by simp [used])

/-- The claim follows from those hypotheses at every point of every ordered field, given
`RealLaws` if it is `analytic`. -/
def Follows (analytic : Bool) (uses : Nat) (claim : Claim) : Prop :=
  ∀ {K : Type} [OrderedField K] (W : World K) ρ, W.Lawful analytic →
    (∀ k, uses.testBit k = true → (hypothesis k).Holds W ρ) → claim.Holds W ρ

structure Valid (analytic : Bool) (positions : List Nat) (claim : Claim) : Prop where
  follows : Follows analytic (bits positions) claim

/-- `atoms` are the formulas other than symbols that a certificate treats as unknowns. -/
structure Context where
  analytic : Bool
  atoms : List Term

structure Sequent (Γ : Context) where
  uses : Nat
  claim : Claim
  holds : Follows Γ.analytic uses claim

def Proof := (Γ : Context) → Option (Sequent Γ)

/-- A conclusion, and why it follows from the premise. -/
abbrev From (premise : Claim) := Option { claim : Claim //
  ∀ {K : Type} [OrderedField K] (W : World K) ρ, premise.Holds W ρ → claim.Holds W ρ }

def provided {α : Type} (test : Bool) : (test = true → α) → Option α :=
  test.rec (motive := fun test => (test = true → α) → Option α) (fun _ => none) fun f => some (f rfl)

def Proof.andThen (p : Proof)
    (next : ∀ Γ uses claim, Follows Γ.analytic uses claim → Option (Sequent Γ)) : Proof :=
  fun Γ => (p Γ).rec none fun s => s.rec (next Γ)

def Proof.by (p : Proof) (rule : ∀ premise, From premise) : Proof := fun Γ =>
  (p Γ).rec none fun s => s.rec fun uses claim holds =>
    (rule claim).rec none fun c => c.rec fun next follows =>
      some ⟨uses, next, fun W ρ L H => follows W ρ (holds W ρ L H)⟩

namespace Checked
open Lean.Grind Claim

/-! ### Logic -/

def assume (k : Nat) : Proof := fun _ =>
  some ⟨Nat.pow 2 k, hypothesis k, fun _ _ _ H => H k Nat.testBit_two_pow_self⟩

def without (uses k : Nat) : Nat := Nat.xor (Nat.lor uses (Nat.pow 2 k)) (Nat.pow 2 k)

theorem kept {uses j k : Nat} (h : uses.testBit j = true) (e : k ≠ j) :
    (without uses k).testBit j = true := by
  show ((uses ||| 2 ^ k) ^^^ 2 ^ k).testBit j = true; simp [h, e]

def discharge (k : Nat) (p : Proof) : Proof := p.andThen fun _ uses claim holds =>
  some ⟨without uses k, link .implies (hypothesis k) claim, fun W ρ L H h =>
    holds W ρ L fun j used => if e : k = j then e ▸ h else H j (kept used e)⟩

/-- An earlier theorem. -/
def use {analytic positions claim} (fact : Valid analytic positions claim) : Proof := fun Γ =>
  provided (analytic.rec true Γ.analytic) fun e =>
    ⟨bits positions, claim, fun W ρ L => fact.follows W ρ fun h => L (by rwa [h] at e)⟩

def trivial : Proof := fun _ => some ⟨0, truth, fun _ _ _ _ => ⟨⟩⟩

def conjoin (p q : Proof) : Proof := fun Γ =>
  (p Γ).rec none fun s => s.rec fun u a x => (q Γ).rec none fun t => t.rec fun v b y =>
    some ⟨Nat.lor u v, link .and a b, fun W ρ L H =>
      ⟨x W ρ L fun k e => H k ((Nat.testBit_or ..).trans (by simp [e])),
        y W ρ L fun k e => H k ((Nat.testBit_or ..).trans (by simp [e]))⟩⟩

def first (p : Proof) : Proof := p.by fun
  | link .and a _ => some ⟨a, fun _ _ h => h.1⟩
  | _ => none

def rest (p : Proof) : Proof := p.by fun
  | link .and _ b => some ⟨b, fun _ _ h => h.2⟩
  | _ => none

def left (other : Claim) (p : Proof) : Proof :=
  p.by fun a => some ⟨link .or a other, fun _ _ => .inl⟩

def right (other : Claim) (p : Proof) : Proof :=
  p.by fun b => some ⟨link .or other b, fun _ _ => .inr⟩

def mp (p q : Proof) : Proof := (conjoin p q).by fun
  | link .and (link .implies a b) a' =>
    provided (a'.same a) fun e => ⟨b, fun _ _ h => h.1 (eq_of_same e ▸ h.2)⟩
  | _ => none

/-- From A → C and B → C, A ∨ B → C. -/
def cases (p q : Proof) : Proof := (conjoin p q).by fun
  | link .and (link .implies a c) (link .implies b c') => provided (c'.same c) fun e =>
    ⟨link .implies (link .or a b) c, fun _ _ h k => k.elim h.1 (eq_of_same e ▸ h.2)⟩
  | _ => none

def absurd (claim : Claim) (p : Proof) : Proof := p.by fun
  | falsity => some ⟨claim, fun _ _ h => h.elim⟩
  | _ => none

def specialize (value : Index) (p : Proof) : Proof := p.by fun
  | every body => some ⟨body.at value, fun _ _ h => (holds_at ..).mpr (h _)⟩
  | _ => none

def setting (n : Nat) (value : Index) (others : Nat → Index) (k : Nat) : Index :=
  (Nat.beq k n).rec (others k) value

def allUsed (test : Claim → Bool) (positions : List Nat) : Bool :=
  positions.rec true fun k _ later => (test (hypothesis k)).rec false later

theorem allUsed_spec {test positions k} (h : allUsed test positions = true)
    (used : (bits positions).testBit k = true) : test (hypothesis k) = true := by
  induction positions with
  | nil => simp [bits] at used
  | cons j rest ih => exact (testBit_bits.1 used).elim (· ▸ (both h).1) (ih (both h).2)

/-- `positions` has every hypothesis of the proof, and none of them mentions the variable. -/
def generalize (n : Nat) (positions : List Nat) (p : Proof) : Proof :=
  p.andThen fun _ uses claim holds =>
  provided ((within uses (bits positions)).rec false
      (allUsed (fun h => (h.put (setting n (.lit 0) .var)).same h) positions))
    fun free => ⟨uses, every (claim.put (setting n (.var 0) (shift 1))), fun W ρ L H i => by
      refine (holds_put ..).mpr (holds W _ L fun k used => ?_)
      have fixed := allUsed_spec (both free).2 (within_spec (both free).1 used)
      have := H k used
      rw [← eq_of_same fixed, holds_put] at this ⊢
      refine Eq.mp (congrArg (Holds W · _) (funext fun j => ?_)) this
      cases e : Nat.beq j n <;> simp only [values, setting, e, Index.value] <;> rfl⟩

def instantiate (reals : List (Nat × Term)) (ints : List (Nat × Index)) (calls : List (Nat × Term))
    (p : Proof) : Proof := p.andThen fun _ uses claim holds => provided (Nat.beq uses 0) fun closed =>
  ⟨0, claim.instance reals calls fun n => (lookup ints n).rec (.var n) id, fun _ _ L _ =>
    (holds_instance ..).mpr (holds _ _ L (by simp [Nat.eq_of_beq_eq_true closed]))⟩

def rewrite (hole : Nat) (template : Claim) (equation p : Proof) : Proof :=
  (conjoin equation p).by fun
  | link .and (relation .eq old new) before =>
    provided (before.same (template.instance [(hole, old)] [] .var)) fun e =>
      ⟨template.instance [(hole, new)] [] .var, fun W ρ ⟨(equal : _ = _), h⟩ => by
        rw [eq_of_same e] at h; rw [holds_instance] at h ⊢
        refine Eq.mp (congrArg (Holds · _ _) ?_) h
        simp only [World.instance, lookup]; congr 1; funext n
        cases Nat.beq hole n; rfl; exact equal⟩
  | _ => none

theorem cast_le {K : Type} [OrderedField K] {a b : Int} : (a : K) ≤ b ↔ a ≤ b := by
  refine ⟨OrderedRing.le_of_intCast_le_intCast a b, fun h => ?_⟩
  refine (Law.total _ _).resolve_right fun k => ?_
  have := OrderedRing.lt_of_intCast_lt_intCast b a k; omega

theorem cast_eq {K : Type} [OrderedField K] {a b : Int} : (a : K) = b ↔ a = b :=
  ⟨fun h => Int.le_antisymm (cast_le.1 (Std.le_of_eq h)) (cast_le.1 (Std.le_of_eq h.symm)),
    congrArg _⟩

def rewriteIndex (old new : Index) (template : Claim) (equation p : Proof) : Proof :=
  (conjoin equation p).by fun premise =>
    provided (premise.same (link .and (relation .eq old.term new.term) (template.at old))) fun e =>
      ⟨template.at new, fun W ρ h => by
        rw [eq_of_same e] at h
        simp only [Holds, Link.apply, Order.apply, Index.value_term, holds_at, cast_eq] at h ⊢
        exact h.1 ▸ h.2⟩

def induction (start : Index) (claim : Claim) (base step : Proof) : Proof :=
  let above := relation .le (start.put (shift 1)).term (.int 0)
  let next := claim.put (push (.plus (.var 0) (.lit 1)) (shift 1))
  (conjoin base step).by fun premise =>
    provided (premise.same (link .and (claim.at start) (every (given [above, claim] next)))) fun e =>
      ⟨every (link .implies above claim), fun W ρ h => by
        rw [eq_of_same e] at h
        have bound (i) : above.Holds W (push i ρ) ↔ start.value ρ ≤ i := by
          simp only [above, Holds, Order.apply, Index.value_term, Index.value_put]; exact cast_le
        intro i
        induction i using Law.upwards (start.value ρ + 1) with
        | below i low =>
          intro k
          rw [show i = start.value ρ by have := (bound i).1 k; omega]
          exact (holds_at ..).mp h.1
        | next i high ih =>
          intro _
          have k := (bound (i - 1)).2 (by omega)
          have := (holds_put ..).mp (h.2 _ k (ih k))
          rw [values_push] at this
          exact Int.sub_add_cancel i 1 ▸ this⟩

/-! ### Arithmetic

A certificate is built from the gaps of comparisons, as a claim `t > 0`, `t ≥ 0` or `t = 0`. -/

def difference (a b : Term) : Term := .binary .add a (.unary .neg b)
def signed (op : Order) (t : Term) : Claim := relation op t (.num 0)

def gapOf : Claim → Claim
  | relation .lt a b => signed .gt (difference b a)
  | relation .le a b => signed .ge (difference b a)
  | relation op a b => signed op (difference a b)
  | falsity => signed .gt (.num 0)
  | other => other

theorem holds_gapOf {K : Type} [OrderedField K] {W : World K} {ρ} (claim : Claim) :
    (gapOf claim).Holds W ρ ↔ claim.Holds W ρ := by
  have sides (op : Order) (x y : K) : op.apply (x + -y) 0 ↔ op.apply x y := by
    cases op <;> simp only [Order.apply] <;> grind
  unfold gapOf; split
  · exact sides .gt _ _
  · exact sides .ge _ _
  · exact sides _ _ _
  · exact iff_false_intro (Preorder.lt_irrefl _)
  · rfl

def gap (p : Proof) : Proof := p.by fun a => some ⟨gapOf a, fun _ _ => (holds_gapOf a).2⟩

def nothing : Proof := fun _ => some ⟨0, signed .eq (.num 0), fun _ _ _ _ => rfl⟩

def positive : Nat → Proof
  | 0, _ => none
  | n + 1, _ => some ⟨0, signed .gt (.num (n + 1)), fun _ _ _ _ => number_positive n⟩

def reciprocal (p : Proof) : Proof := p.by fun
  | relation .gt t (.num 0) => some ⟨signed .gt (.binary .div (.num 1) t), fun W ρ h => by
      show 0 < 1 / t.value W ρ
      rw [Field.div_eq_mul_inv, Semiring.one_mul]; exact Field.IsOrdered.inv_pos_iff.2 h⟩
  | _ => none

def multiple (factor : Term) (p : Proof) : Proof := (gap p).by fun
  | relation .eq t (.num 0) => some ⟨signed .eq (.binary .mul factor t),
      fun _ _ (h : _ = _) => (congrArg _ h).trans (Semiring.mul_zero _)⟩
  | _ => none

def combine (op : Binary) (sign : Order → Order → Option Order)
    (sound : ∀ {K : Type} [OrderedField K] (W : World K) (x y : K) o p r, sign o p = some r →
      o.apply x 0 → p.apply y 0 → r.apply (op.apply W x y) 0) (p q : Proof) : Proof :=
  (conjoin p q).by fun
  | link .and (relation o s (.num 0)) (relation p t (.num 0)) => match e : sign o p with
    | some r => some ⟨signed r (.binary op s t), fun W _ h => sound W _ _ o p r e h.1 h.2⟩
    | none => none
  | _ => none

def productSign : Order → Order → Option Order
  | .gt, .gt => some .gt
  | .gt, .ge | .ge, .gt | .ge, .ge => some .ge
  | _, _ => none

def sumSign : Order → Order → Option Order
  | .eq, o | o, .eq => some o
  | .ge, .ge => some .ge
  | .gt, .ge | .ge, .gt | .gt, .gt => some .gt
  | _, _ => none

def product : Proof → Proof → Proof := combine .mul productSign fun W x y o p r e h k => by
  unfold productSign at e; split at e <;> cases e
  · exact OrderedRing.mul_pos h k
  · exact OrderedRing.mul_nonneg (Preorder.le_of_lt h) k
  · exact OrderedRing.mul_nonneg h (Preorder.le_of_lt k)
  · exact OrderedRing.mul_nonneg h k

def total : Proof → Proof → Proof := combine .add sumSign fun W x y o p r e h k => by
  unfold sumSign at e; split at e <;> cases e
  · rwa [Binary.apply, show x = 0 from h, AddCommMonoid.zero_add]
  · rwa [Binary.apply, show y = 0 from k, Semiring.add_zero]
  all_goals simp only [Order.apply, Binary.apply] at h k ⊢; grind

/-- Reads a conjunction, from its end, of divisors' signs and then of atoms' values. -/
def extended (T : Table) : Claim → Table
  | relation .ne d (.num 0) | relation .lt d (.num 0) | relation .gt d (.num 0) =>
    { T with nonzero := d :: T.nonzero }
  | relation .eq a b => match T.ratio b with
    | some r => { T with known := (a, r) :: T.known }
    | none => T
  | _ => T

def tableOf (facts : Claim) : Table → Table := facts.rec id id
  (fun op a b T => extended T (relation op a b))
  (fun op _ _ x y T => op.rec (y (x T)) T T) fun _ _ => id

theorem valid_tableOf {K : Type} [OrderedField K] {W : World K} {ρ} {facts : Claim} {T : Table}
    (h : facts.Holds W ρ) (V : T.Valid W ρ) : (tableOf facts T).Valid W ρ := by
  induction facts generalizing T with
  | truth | falsity | every => exact V
  | link op p q x y => cases op; exact y h.2 (x h.1 V); exact V; exact V
  | relation op a b =>
    show (extended T (relation op a b)).Valid W ρ
    generalize relation op a b = fact at h
    unfold extended; split
    · exact ⟨V.known, List.forall_mem_cons.2 ⟨h, V.nonzero⟩⟩
    · exact ⟨V.known, List.forall_mem_cons.2 ⟨Preorder.ne_of_lt h, V.nonzero⟩⟩
    · exact ⟨V.known, List.forall_mem_cons.2 ⟨Preorder.ne_of_gt h, V.nonzero⟩⟩
    · split
      next e => exact ⟨List.forall_mem_cons.2 ⟨(V.ratio _ _ e).of_eq h.symm, V.known⟩, V.nonzero⟩
      exact V
    · exact V

def stronger : Order → Order → Bool
  | .eq, .eq | .gt, .gt | .eq, .ge | .ge, .ge | .gt, .ge => true
  | _, _ => false

def settles (T : Table) : Claim → Claim → Bool
  | relation o s (.num 0), relation p t (.num 0) => match T.ratio s, T.ratio t with
    | some a, some b => (stronger o p).rec false (a.same b)
    | _, _ => false
  | _, _ => false

/-- The goal's gap equals the certificate, given the `facts` about divisors and atoms. -/
def arithmetic (goal : Claim) (certificate : Proof) (facts : List Proof) : Proof := fun Γ =>
  (conjoin certificate (facts.rec trivial fun p _ => conjoin p)).by (Γ := Γ) fun
  | link .and sign facts => provided (settles (tableOf facts ⟨Γ.atoms, [], []⟩) sign (gapOf goal))
    fun e => ⟨goal, fun W ρ ⟨h, k⟩ => (holds_gapOf goal).1 (by
      have V := valid_tableOf (T := ⟨Γ.atoms, [], []⟩) k ⟨nofun, nofun⟩
      generalize gapOf goal = wanted at e
      unfold settles at e; split at e; split at e
      next s _ t _ _ _ a b first second =>
        have ⟨strong, same⟩ := both e
        have equal := (V.ratio s a first).same (V.ratio t b second) same
        simp only [Holds, equal] at h
        unfold stronger at strong; split at strong
        · exact h
        · exact h
        · exact Std.le_of_eq h.symm
        · exact h
        · exact Preorder.le_of_lt h
        · cases strong
      all_goals cases e)⟩
  | _ => none

end Checked

/-- Whether the proof ends in the claim, and uses no other hypotheses than these. -/
def accepts (Γ : Context) (allowed : Nat) (p : Proof) (claim : Claim) : Bool :=
  match p Γ with
  | some s => (within s.uses allowed).rec false (s.claim.same claim)
  | none => false

theorem certify {analytic positions claim} (atoms p)
    (accepted : accepts ⟨analytic, atoms⟩ (bits positions) p claim = true) :
    Valid analytic positions claim := by
  unfold accepts at accepted; split at accepted
  next s _ =>
    have ⟨allowed, same⟩ := both accepted
    exact ⟨fun W ρ L H =>
      Claim.eq_of_same same ▸ s.holds W ρ L fun k used => H k (within_spec allowed used)⟩
  cases accepted
