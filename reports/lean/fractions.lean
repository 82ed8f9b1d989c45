/-! ## Deciding an identity of rational functions -/

/-- A polynomial in Horner form: `number p n` is `p - n`, and `node v p q` is `p * x_v + q`. -/
inductive Poly where
  | zero | one | number (plus minus : Nat) | node (v : Nat) (high low : Poly)

namespace Poly

def addNumber (a b : Nat) (q : Poly) : Poly :=
  q.rec (number a b) (number (Nat.add a 1) b) (fun c d => number (Nat.add a c) (Nat.add b d))
    fun v h _ _ l => node v h l

def add (p : Poly) : Poly → Poly :=
  p.rec (fun q => q) (addNumber 1 0) addNumber fun v h l addHigh addLow q =>
  q.rec (node v h l) (node v h (addNumber 1 0 l)) (fun a b => node v h (addNumber a b l))
    fun w h' l' _ later =>
    (Nat.beq v w).rec ((Nat.ble v w).rec (node w h' later) (node v h (addLow (node w h' l'))))
      (node v (addHigh h') (addLow l'))

def scale (a b : Nat) (q : Poly) : Poly := q.rec zero (number a b)
  (fun c d => number (Nat.add (Nat.mul a c) (Nat.mul b d)) (Nat.add (Nat.mul a d) (Nat.mul b c)))
  fun v _ _ h l => node v h l

def raise (v : Nat) (q : Poly) : Poly :=
  q.rec zero (node v one zero) (fun a b => node v (number a b) zero)
  fun w h l h' l' => (Nat.ble v w).rec (node w h' l') (node v (node w h l) zero)

def mul (p q : Poly) : Poly :=
  p.rec zero q (fun a b => scale a b q) fun v _ _ h l => add (raise v h) l

def isZero (p : Poly) : Bool := p.rec true false Nat.beq fun _ _ _ h l => l.rec false h
def same (p q : Poly) : Bool := isZero (add p (scale 0 1 q))

def product (factors : List Poly) : Poly :=
  factors.rec one fun p rest later => rest.rec p fun _ _ _ => mul p later

def remove (d : Poly) (factors : List Poly) : Option (List Poly) :=
  factors.rec none fun p rest later =>
    (same p d).rec (later.rec none fun others => some (p :: others)) (some rest)

end Poly

/-- A quotient of products. Factors are kept apart, so that sums get small denominators. -/
structure Ratio where
  top : List Poly
  bottom : List Poly

namespace Ratio

def whole (p : Poly) : Ratio := ⟨[p], []⟩
def inverse (r : Ratio) : Ratio := r.rec fun top bottom => ⟨bottom, top⟩
def neg (r : Ratio) : Ratio := r.rec fun top bottom => ⟨.number 0 1 :: top, bottom⟩
def below (d : Poly) (r : Ratio) : Ratio := r.rec fun top bottom => ⟨top, d :: bottom⟩

def times (d : Poly) (r : Ratio) : Ratio := r.rec fun top bottom =>
  (Poly.remove d bottom).rec ⟨d :: top, bottom⟩ fun rest => ⟨top, rest⟩

def mul (r s : Ratio) : Ratio := r.rec fun top bottom =>
  bottom.rec (top.rec s fun d _ => times d) fun d _ later => (times d later.inverse).inverse

def pow (r : Ratio) (n : Nat) : Ratio := n.rec ⟨[], []⟩ fun _ => mul r

def addWhole (p : Poly) (s : Ratio) : Ratio := s.rec fun top bottom =>
  ⟨[Poly.add (bottom.rec p fun d _ => Poly.mul d) (Poly.product top)], bottom⟩

def add (r : Ratio) : Ratio → Ratio := r.rec fun top bottom =>
  bottom.rec (addWhole (Poly.product top)) fun d _ later s => below d (later (times d s))

def same (r s : Ratio) : Bool := (Poly.product (add r s.neg).top).isZero

end Ratio

/-- The unknowns other than symbols, the values given to some, and what may divide. -/
structure Table where
  atoms : List Term
  known : List (Term × Ratio)
  nonzero : List Term

def position (a : Term) (terms : List Term) : Option Nat :=
  terms.rec none fun b _ later => (a.same b).rec (later.rec none fun n => some n.succ) (some 0)

def unknown (v : Nat) : Option Ratio := some (.whole (.node v .one .zero))

def Table.value (T : Table) (a : Term) (otherwise : Option Ratio) : Option Ratio :=
  T.known.rec otherwise fun pair _ later => (a.same pair.1).rec later (some pair.2)

def Table.atom (T : Table) (a : Term) : Option Ratio :=
  T.value a ((position a T.atoms).rec none fun n => unknown (Nat.add (Nat.mul 3 n) 2))

def Table.divides (T : Table) : Term → Bool
  | .num (_ + 1) | .unary .neg (.num (_ + 1)) => true
  | d => (position d T.nonzero).isSome

def lift (f : Ratio → Ratio) (x : Option Ratio) : Option Ratio := x.rec none fun r => some (f r)
def liftBoth (f : Ratio → Ratio → Ratio) (x y : Option Ratio) : Option Ratio :=
  x.rec none fun r => lift (f r) y

def Table.reciprocal (T : Table) (d : Term) (x : Option Ratio) : Option Ratio :=
  (T.divides d).rec none (lift .inverse x)

def Table.power (T : Table) (a : Term) (x : Option Ratio) : Term → Option Ratio
  | .num n => lift (·.pow n) x
  | .unary .neg (.num n) => lift (·.pow n) (T.reciprocal a x)
  | b => T.atom (.binary .pow a b)

def Table.ratio (T : Table) (a : Term) : Option Ratio := a.rec
  (fun n => some (.whole (.number n 0)))
  (fun n => T.value (.real n) (unknown (Nat.mul 3 n)))
  (fun n => T.value (.int n) (unknown (Nat.add (Nat.mul 3 n) 1)))
  (fun f args => T.atom (.call f args))
  (fun op a x => match op with | .neg => lift .neg x | op => T.atom (.unary op a))
  (fun op a b x y => op.rec (liftBoth .add x y) (liftBoth .mul x y)
    (liftBoth .mul x (T.reciprocal b y)) (T.power a x b)
    (T.atom (.binary .min a b)) (T.atom (.binary .max a b)))
  (fun l u body _ => T.atom (.sigma l u body))

section Soundness
open Lean.Grind
variable {K : Type} [OrderedField K] {x : Nat → K}

namespace Poly

def value (x : Nat → K) : Poly → K
  | zero => 0
  | one => 1
  | number a b => OfNat.ofNat a - OfNat.ofNat b
  | node v h l => h.value x * x v + l.value x

theorem value_one : (number 1 0).value x = one.value x := by simp only [value]; grind

theorem value_addNumber (a b q) : (addNumber a b q).value x = (number a b).value x + q.value x := by
  induction q with
  | zero => exact (Semiring.add_zero _).symm
  | one => show OfNat.ofNat (a + 1) - _ = _; simp only [value, Semiring.ofNat_add]; grind
  | number c d =>
    show OfNat.ofNat (a + c) - OfNat.ofNat (b + d) = _
    simp only [value, Semiring.ofNat_add]; grind
  | node v h l _ ih => show _ + (addNumber a b l).value x = _; simp only [ih, value]; grind

theorem value_add (p q : Poly) : (add p q).value x = p.value x + q.value x := by
  induction p generalizing q with
  | zero => exact (AddCommMonoid.zero_add _).symm
  | one => exact value_one (x := x) ▸ value_addNumber 1 0 q
  | number a b => exact value_addNumber a b q
  | node v h l high low =>
    induction q with
    | zero => exact (Semiring.add_zero _).symm
    | one => exact value_one (x := x) ▸ (value_addNumber 1 0 (node v h l)).trans (Semiring.add_comm _ _)
    | number a b => exact (value_addNumber a b (node v h l)).trans (Semiring.add_comm _ _)
    | node w h' l' _ later =>
      show value x ((Nat.beq v w).rec ((Nat.ble v w).rec (node w h' (add (node v h l) l'))
        (node v h (add l (node w h' l')))) (node v (add h h') (add l l'))) = _
      cases e : Nat.beq v w
      · cases Nat.ble v w <;> simp only [value, later, low] <;> clear high low later <;> grind
      · simp only [value, high, low, Nat.eq_of_beq_eq_true e]; clear high low later; grind

theorem value_scale (a b q) : (scale a b q).value x = (number a b).value x * q.value x := by
  induction q with
  | zero => exact (Semiring.mul_zero _).symm
  | one => exact (Semiring.mul_one _).symm
  | number c d =>
    show OfNat.ofNat (a * c + b * d) - OfNat.ofNat (a * d + b * c) = _
    simp only [value, Semiring.ofNat_add, Semiring.ofNat_mul]; grind
  | node v h l high low =>
    show (scale a b h).value x * _ + (scale a b l).value x = _
    simp only [high, low, value]; grind

theorem value_raise (v q) : (raise v q).value x = q.value x * x v := by
  induction q with
  | zero => exact (Semiring.zero_mul _).symm
  | one | number a b => exact Semiring.add_zero _
  | node w h l high low =>
    show value x ((Nat.ble v w).rec (node w (raise v h) (raise v l)) (node v (node w h l) zero)) = _
    cases Nat.ble v w <;> simp only [value, high, low] <;> grind

theorem value_mul (p q : Poly) : (mul p q).value x = p.value x * q.value x := by
  induction p with
  | zero => exact (Semiring.zero_mul _).symm
  | one => exact (Semiring.one_mul _).symm
  | number a b => exact value_scale a b q
  | node v h l high low =>
    show (add (raise v (mul h q)) (mul l q)).value x = _
    simp only [value_add, value_raise, high, low, value]; grind

theorem value_isZero {p : Poly} (e : isZero p = true) : p.value x = 0 := by
  induction p with
  | zero => rfl
  | one => cases e
  | number a b => rw [Nat.eq_of_beq_eq_true e]; exact AddCommGroup.sub_self _
  | node v h l high low =>
    have e := both (p := isZero l) (q := isZero h) e
    rw [value, low e.1, high e.2, Semiring.zero_mul, Semiring.add_zero]

theorem value_same {p q : Poly} (e : same p q = true) : p.value x = q.value x := by
  have := value_isZero (x := x) e
  simp only [value_add, value_scale, value] at this; grind

def total (x : Nat → K) : List Poly → K
  | [] => 1
  | p :: rest => p.value x * total x rest

theorem value_product : ∀ factors, (product factors).value x = total x factors
  | [] => rfl
  | [_] => (Semiring.mul_one _).symm
  | p :: q :: rest => (value_mul p _).trans (congrArg _ (value_product (q :: rest)))

theorem total_remove {d factors rest} (e : remove d factors = some rest) :
    total x factors = d.value x * total x rest := by
  induction factors generalizing rest with
  | nil => cases e
  | cons p others ih =>
    change (same p d).rec ((remove d others).rec none fun r => some (p :: r)) (some others)
      = some rest at e
    cases s : same p d <;> rw [s] at e
    · cases r : remove d others <;> rw [r] at e <;> cases e
      simp only [total, ih r]; exact CommSemiring.mul_left_comm _ _ _
    · cases e; rw [total, value_same s]

end Poly

namespace Ratio
open Poly (total)

/-- The quotient has the value `y`, and its denominator is not zero. -/
def Is (x : Nat → K) (r : Ratio) (y : K) : Prop :=
  total x r.bottom ≠ 0 ∧ total x r.top = y * total x r.bottom

variable {r s : Ratio} {y z : K} {d : Poly}

theorem Is.of_eq (h : r.Is x y) (e : y = z) : r.Is x z := e ▸ h

theorem factors_nonzero (h : y * z ≠ 0) : y ≠ 0 ∧ z ≠ 0 :=
  ⟨fun e => h (by rw [e, Semiring.zero_mul]), fun e => h (by rw [e, Semiring.mul_zero])⟩

theorem is_whole (p : Poly) : (whole p).Is x (p.value x) := ⟨Field.zero_ne_one.symm, rfl⟩

theorem Is.inverse (h : r.Is x y) (n : y ≠ 0) : r.inverse.Is x y⁻¹ := by
  show total x r.top ≠ 0 ∧ total x r.bottom = y⁻¹ * total x r.top
  rw [h.2, ← Semiring.mul_assoc, Field.inv_mul_cancel n, Semiring.one_mul]
  exact ⟨Law.mul_nonzero n h.1, rfl⟩

theorem Is.neg (h : r.Is x y) : r.neg.Is x (-y) :=
  ⟨h.1, by show (0 - 1) * total x r.top = -y * total x r.bottom; rw [h.2]; grind⟩

theorem Is.below (h : r.Is x (d.value x * y)) (n : d.value x ≠ 0) : (below d r).Is x y :=
  ⟨Law.mul_nonzero n h.1, h.2.trans (by show _ = y * (d.value x * total x r.bottom); grind)⟩

theorem Is.times (h : r.Is x y) (d : Poly) : (times d r).Is x (d.value x * y) := by
  obtain ⟨top, bottom⟩ := r
  simp only [Ratio.times, Is] at h ⊢
  cases e : Poly.remove d bottom
  · exact ⟨h.1, by simp only [total, h.2, Semiring.mul_assoc]⟩
  · rw [Poly.total_remove e] at h
    exact ⟨(factors_nonzero h.1).2, h.2.trans (by simp only; grind)⟩

theorem Is.over (h : r.Is x (d.value x * y)) (n : d.value x ≠ 0) :
    (Ratio.times d r.inverse).inverse.Is x y := by
  obtain ⟨top, bottom⟩ := r
  simp only [Ratio.times, Ratio.inverse]
  cases e : Poly.remove d top
  · exact h.below n
  · have := h.2
    simp only [Poly.total_remove e] at this
    exact ⟨h.1, by simp only; grind⟩

theorem Is.mul (h : r.Is x y) (k : s.Is x z) : (mul r s).Is x (y * z) := by
  obtain ⟨top, bottom⟩ := r
  induction bottom generalizing y with
  | nil =>
    obtain rfl : total x top = y := h.2.trans (Semiring.mul_one _)
    clear h
    induction top with
    | nil => exact k.of_eq (Semiring.one_mul _).symm
    | cons d rest ih => exact (ih.times d).of_eq (Semiring.mul_assoc _ _ _).symm
  | cons d rest ih =>
    have n := factors_nonzero h.1
    have rest := ih (y := d.value x * y) ⟨n.2, h.2.trans (by simp only [total]; grind)⟩
    exact (rest.of_eq (Semiring.mul_assoc _ _ _)).over n.1

theorem Is.pow (h : r.Is x y) (n : Nat) : (pow r n).Is x (y ^ n) := by
  induction n with
  | zero => exact ⟨Field.zero_ne_one.symm, by rw [Semiring.pow_zero, Semiring.one_mul]; rfl⟩
  | succ n ih => exact (h.mul ih).of_eq (by rw [Semiring.pow_succ, CommSemiring.mul_comm])

theorem Is.addWhole (k : s.Is x z) (p : Poly) : (addWhole p s).Is x (p.value x + z) := by
  have spread (factors : List Poly) :
      Poly.value x (factors.rec p fun d _ => Poly.mul d) = p.value x * total x factors := by
    induction factors with
    | nil => exact (Semiring.mul_one _).symm
    | cons d rest ih =>
      exact (Poly.value_mul _ _).trans ((congrArg _ ih).trans (CommSemiring.mul_left_comm _ _ _))
  obtain ⟨top, bottom⟩ := s
  refine ⟨k.1, ?_⟩
  have := k.2
  simp only [Ratio.addWhole, total, Poly.value_add, spread, Poly.value_product] at this ⊢
  rw [this, Semiring.mul_one, Semiring.right_distrib]

theorem Is.add (h : r.Is x y) (k : s.Is x z) : (add r s).Is x (y + z) := by
  obtain ⟨top, bottom⟩ := r
  induction bottom generalizing y z s with
  | nil =>
    obtain rfl : total x top = y := h.2.trans (Semiring.mul_one _)
    exact Poly.value_product (x := x) top ▸ k.addWhole _
  | cons d rest ih =>
    have n := factors_nonzero h.1
    have rest := ih (y := d.value x * y) (k.times d) ⟨n.2, h.2.trans (by simp only [total]; grind)⟩
    exact (rest.of_eq (Semiring.left_distrib _ _ _).symm).below n.1

theorem Is.same (h : r.Is x y) (k : s.Is x z) (e : same r s = true) : y = z := by
  have ⟨n, gap⟩ := h.add k.neg
  rw [← Poly.value_product, Poly.value_isZero e] at gap
  have := (Field.of_mul_eq_zero gap.symm).resolve_right n
  clear gap n; grind

end Ratio

variable {W : World K} {ρ : Nat → Int} {T : Table}

def point (W : World K) (ρ : Nat → Int) (atoms : List Term) (v : Nat) : K :=
  if v % 3 = 0 then W.real (v / 3) else if v % 3 = 1 then ρ (v / 3)
  else (atoms.getD (v / 3) (.num 0)).value W ρ

def Gives (x : Nat → K) (found : Option Ratio) (y : K) : Prop := ∀ r, found = some r → r.Is x y

structure Table.Valid (T : Table) (W : World K) (ρ : Nat → Int) : Prop where
  known : ∀ pair ∈ T.known, pair.2.Is (point W ρ T.atoms) (pair.1.value W ρ)
  nonzero : ∀ d ∈ T.nonzero, d.value W ρ ≠ 0

theorem position_spec {a terms n} (e : position a terms = some n) : terms[n]? = some a := by
  induction terms generalizing n with
  | nil => cases e
  | cons b rest ih =>
    change (a.same b).rec ((position a rest).rec none fun n => some n.succ) (some 0) = some n at e
    cases s : a.same b <;> rw [s] at e
    · cases r : position a rest <;> rw [r] at e <;> cases e
      exact ih r
    · cases e; exact congrArg some (Term.eq_of_same s).symm

theorem gives_unknown {v y} (e : x v = y) : Gives x (unknown v) y := by
  rintro _ ⟨⟩
  exact (Ratio.is_whole _).of_eq (by
    simp only [Poly.value, e, Semiring.one_mul, Semiring.add_zero])

theorem Gives.lift {f found y z} (h : Gives x found y) (k : ∀ {r}, r.Is x y → (f r).Is x z) :
    Gives x (lift f found) z := by
  cases found <;> rintro _ ⟨⟩; exact k (h _ rfl)

theorem Gives.both {f a b y z w} (h : Gives x a y) (k : Gives x b z)
    (e : ∀ {r s}, r.Is x y → s.Is x z → (f r s).Is x w) : Gives x (liftBoth f a b) w := by
  cases a; nofun; exact k.lift (e (h _ rfl))

theorem Table.Valid.value (V : T.Valid W ρ) {a : Term} {otherwise}
    (h : Gives (point W ρ T.atoms) otherwise (a.value W ρ)) :
    Gives (point W ρ T.atoms) (T.value a otherwise) (a.value W ρ) := by
  have known := V.known
  unfold Table.value; generalize T.known = pairs at known
  induction pairs with
  | nil => exact h
  | cons pair rest ih =>
    dsimp only
    cases s : a.same pair.1
    · exact ih fun p m => known p (.tail _ m)
    · rintro _ ⟨⟩; exact Term.eq_of_same s ▸ known pair (.head _)

theorem Table.Valid.atom (V : T.Valid W ρ) (a : Term) :
    Gives (point W ρ T.atoms) (T.atom a) (a.value W ρ) := by
  apply V.value
  cases e : position a T.atoms with
  | none => nofun
  | some n => exact gives_unknown (v := 3 * n + 2) (by
      simp [point, show (3 * n + 2) / 3 = n by omega, position_spec e])

theorem number_positive (n : Nat) : 0 < (OfNat.ofNat (n + 1) : K) := by
  rw [Semiring.ofNat_eq_natCast (n + 1)]; exact OrderedRing.pos_natCast_of_pos _ n.succ_pos

theorem Table.Valid.reciprocal (V : T.Valid W ρ) {d : Term} {found}
    (h : Gives x found (d.value W ρ)) : Gives x (T.reciprocal d found) (d.value W ρ)⁻¹ := by
  have listed {d} (e : (position d T.nonzero).isSome = true) : d.value W ρ ≠ 0 :=
    have ⟨_, e⟩ := Option.isSome_iff_exists.1 e
    V.nonzero d (List.mem_of_getElem? (position_spec e))
  unfold Table.reciprocal
  cases e : T.divides d
  · nofun
  refine h.lift (·.inverse ?_)
  unfold Table.divides at e; split at e
  · exact Preorder.ne_of_gt (number_positive _)
  · exact mt (AddCommGroup.neg_eq_zero _).1 (Preorder.ne_of_gt (number_positive _))
  · exact listed e

theorem World.power_nat (W : World K) (y : K) (n : Nat) : W.rpow y (OfNat.ofNat n) = y ^ n := by
  rw [← Ring.intCast_ofNat, W.whole_power]; exact Field.zpow_natCast y n

theorem Table.Valid.ratio (V : T.Valid W ρ) (a : Term) :
    Gives (point W ρ T.atoms) (T.ratio a) (a.value W ρ) := by
  induction a with
  | num n => rintro _ ⟨⟩; exact (Ratio.is_whole _).of_eq (by simp only [Poly.value, Term.value]; grind)
  | real n => exact V.value (gives_unknown (v := 3 * n) (by simp [point, Term.value]))
  | int n => exact V.value (gives_unknown (v := 3 * n + 1) (by
      simp [point, Term.value, show (3 * n + 1) / 3 = n by omega]))
  | call | sigma => exact V.atom _
  | unary op a ih => cases op; exact ih.lift (·.neg); all_goals exact V.atom _
  | binary op a b p q =>
    cases op
    · exact p.both q (·.add ·)
    · exact p.both q (·.mul ·)
    · exact p.both (V.reciprocal q) fun h k => (h.mul k).of_eq (Field.div_eq_mul_inv _ _).symm
    · show Gives _ (T.power a (T.ratio a) b) (W.rpow _ _)
      unfold Table.power; split
      · exact p.lift fun h => (h.pow _).of_eq (W.power_nat _ _).symm
      next n =>
        refine (V.reciprocal p).lift fun h => (h.pow n).of_eq ?_
        show _ = W.rpow _ (-OfNat.ofNat n)
        rw [← Ring.intCast_ofNat, ← Ring.intCast_neg, W.whole_power, ← Field.zpow_natCast,
          ← Field.zpow_neg_one, Law.power_power, Int.neg_one_mul]; rfl
      · exact V.atom _
    all_goals exact V.atom _

end Soundness
