/-! ## The laws that proofs start from -/

namespace Law
open Lean.Grind
variable {K : Type} [OrderedField K]

omit [OrderedField K] in
theorem reflexive (x : K) : x = x := rfl
theorem square (x : K) : x ^ 2 ≥ 0 := OrderedRing.sq_nonneg
theorem total (x y : K) : x ≤ y ∨ x > y := (Classical.em _).imp_right LinearOrder.lt_of_not_le
omit [OrderedField K] in
theorem equal_or_not (x y : K) : x = y ∨ x ≠ y := Classical.em _
theorem distinct (x y : K) (h : x ≠ y) : x < y ∨ x > y :=
  (LinearOrder.trichotomy x y).imp_right (·.resolve_left h)
theorem antisymmetry (x y : K) (h : x ≤ y ∧ x ≥ y) : x = y := Std.le_antisymm h.1 h.2
theorem discrete (a b : Int) (h : a < b) : a + 1 ≤ b := h
theorem min_left (x y : K) : x ≤ y → min x y = x := OrderedField.min_left x y
theorem min_right (x y : K) : x ≥ y → min x y = y := OrderedField.min_right x y
theorem max_left (x y : K) : x ≥ y → max x y = x := OrderedField.max_left x y
theorem max_right (x y : K) : x ≤ y → max x y = y := OrderedField.max_right x y
theorem abs (x : K) : Symfm.abs x = max x (-x) := rfl

theorem power_add (x : K) (a b : Int) : x ≠ 0 ∨ a ≥ 0 ∧ b ≥ 0 → x ^ (a + b) = x ^ a * x ^ b
  | .inl h => Field.zpow_add h a b
  | .inr ⟨ha, hb⟩ => by
    obtain ⟨a, rfl⟩ := Int.eq_ofNat_of_zero_le ha
    obtain ⟨b, rfl⟩ := Int.eq_ofNat_of_zero_le hb
    simp only [← Int.natCast_add, Field.zpow_natCast, Semiring.pow_add]

theorem power_product (x y : K) (a : Int) : (x * y) ^ a = x ^ a * y ^ a := by
  obtain ⟨n, rfl | rfl⟩ := a.eq_nat_or_neg <;>
    simp only [Field.zpow_neg, Field.zpow_natCast, CommSemiring.mul_pow, Field.inv_mul]

theorem power_power (x : K) (a b : Int) : (x ^ a) ^ b = x ^ (a * b) := by
  have nat (x : K) (m n : Nat) : (x ^ m) ^ n = x ^ (m * n) := by
    induction n <;> simp only [Nat.mul_zero, Nat.mul_succ, Semiring.pow_zero, Semiring.pow_add,
      Semiring.pow_one, *]
  have inv (x : K) (n : Nat) : x⁻¹ ^ n = (x ^ n)⁻¹ := by
    induction n <;> simp only [Semiring.pow_zero, Semiring.pow_succ, Field.inv_one, Field.inv_mul, *]
  obtain ⟨m, rfl | rfl⟩ := a.eq_nat_or_neg <;> obtain ⟨n, rfl | rfl⟩ := b.eq_nat_or_neg <;>
    simp only [Int.neg_mul, Int.mul_neg, ← Int.natCast_mul, Field.zpow_neg, Field.zpow_natCast,
      nat, inv]

theorem power_closed {P : K → Prop} (one : P 1) (mul : ∀ {x y}, P x → P y → P (x * y))
    (inv : ∀ {x}, P x → P x⁻¹) {x : K} (a : Int) (h : P x) : P (x ^ a) := by
  have nat (n : Nat) : P (x ^ n) := by
    induction n with
    | zero => rwa [Semiring.pow_zero]
    | succ n ih => rw [Semiring.pow_succ]; exact mul ih h
  obtain ⟨n, rfl | rfl⟩ := a.eq_nat_or_neg
  · rw [Field.zpow_natCast]; exact nat n
  · rw [Field.zpow_neg, Field.zpow_natCast]; exact inv (nat n)

theorem mul_nonzero {x y : K} (hx : x ≠ 0) (hy : y ≠ 0) : x * y ≠ 0 :=
  fun h => (Field.of_mul_eq_zero h).elim hx hy
theorem power_of_one (a : Int) : (1 : K) ^ a = 1 :=
  power_closed (P := (· = 1)) rfl (fun h k => by rw [h, k, Semiring.mul_one])
    (fun h => by rw [h, Field.inv_one]) a rfl
theorem power_nonzero (x : K) (a : Int) : x ≠ 0 → x ^ a ≠ 0 :=
  power_closed (P := (· ≠ 0)) Field.zero_ne_one.symm mul_nonzero (mt Field.inv_eq_zero_iff.1) a
theorem power_positive (x : K) (a : Int) : x > 0 → x ^ a > 0 :=
  power_closed (P := (0 < ·)) OrderedRing.zero_lt_one OrderedRing.mul_pos
    Field.IsOrdered.inv_pos_iff.2 a
theorem power_nonnegative (x : K) (a : Int) : x ≥ 0 → x ^ a ≥ 0 :=
  power_closed (P := (0 ≤ ·)) OrderedRing.zero_le_one OrderedRing.mul_nonneg
    Field.IsOrdered.inv_nonneg_iff.2 a

theorem power_monotone (x y : K) (a : Int) : (0 ≤ x ∧ x ≤ y) ∧ a ≥ 0 → x ^ a ≤ y ^ a := by
  intro ⟨⟨hx, h⟩, ha⟩
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le ha
  induction n with
  | zero => simp only [Int.natCast_zero, Field.zpow_zero]; exact Std.le_refl _
  | succ n ih =>
    simp only [Int.natCast_succ, Field.zpow_succ]
    exact Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_right (ih (by omega)) hx)
      (OrderedRing.mul_le_mul_of_nonneg_left h (power_nonnegative _ _ (Std.le_trans hx h)))

theorem power_strict (x y : K) (a : Int) : (0 ≤ x ∧ x < y) ∧ a ≥ 1 → x ^ a < y ^ a := by
  intro ⟨⟨hx, h⟩, ha⟩
  obtain ⟨n, rfl⟩ : ∃ n : Nat, a = n + 1 := ⟨(a - 1).toNat, by omega⟩
  simp only [Field.zpow_succ]
  have weak := power_monotone x y n ⟨⟨hx, Preorder.le_of_lt h⟩, by omega⟩
  exact Preorder.lt_of_le_of_lt (OrderedRing.mul_le_mul_of_nonneg_right weak hx)
    (OrderedRing.mul_lt_mul_of_pos_left h (power_positive _ _ (Preorder.lt_of_le_of_lt hx h)))

theorem root_unique (x y : K) (h : y ≥ 0 ∧ y ^ 2 = x) : sqrt x = y := by
  have found : ∃ y : K, y ≥ 0 ∧ y ^ 2 = x := ⟨y, h⟩
  rw [sqrt, dif_pos found]
  have spec := found.choose_spec
  generalize found.choose = z at spec
  have : z - y = 0 ∨ z + y = 0 := Field.of_mul_eq_zero (by grind)
  grind

theorem root_clamped (x y : K) (h : y ≥ 0 ∧ y ^ 2 = max x 0) : sqrt x = y := by
  rcases total 0 x with sign | sign
  · exact root_unique x y (max_left x 0 sign ▸ h)
  · rw [max_right x 0 (Preorder.le_of_lt sign)] at h
    rw [sqrt, dif_neg fun ⟨z, _, e⟩ => Preorder.not_ge_of_lt sign (e ▸ square z)]
    exact (Field.of_pow_eq_zero y 2 h.2).symm

/-- Not every field has roots, so the law `root` is given that this one exists. -/
theorem root (x : K) (h : sqrt x ≥ 0 ∧ sqrt x ^ 2 = max x 0) (sign : x ≥ 0) :
    sqrt x ≥ 0 ∧ sqrt x ^ 2 = x := ⟨h.1, h.2.trans (max_left x 0 sign)⟩

theorem clamp {x y : K} (h : y ≥ 0 ∧ y ^ 2 = x) : y ≥ 0 ∧ y ^ 2 = max x 0 :=
  ⟨h.1, h.2.trans (max_left x 0 (h.2 ▸ square y)).symm⟩

theorem sum_empty (f : Int → K) (a b : Int) (h : b < a) : sum a b f = 0 := by
  rw [sum, show (b + 1 - a).toNat = 0 by omega, sumFrom]

theorem sum_last (f : Int → K) {a b : Int} (h : a ≤ b) : sum a b f = sum a (b - 1) f + f b := by
  rw [sum, sum, show (b + 1 - a).toNat = (b - 1 + 1 - a).toNat + 1 by omega, sumFrom]
  congr 2; omega

theorem upwards {P : Int → Prop} (a : Int) (below : ∀ b, b < a → P b)
    (next : ∀ b, a ≤ b → P (b - 1) → P b) (b : Int) : P b := by
  induction e : (b + 1 - a).toNat generalizing b with
  | zero => exact below b (by omega)
  | succ n ih => exact next b (by omega) (ih _ (by omega))

theorem sum_single (f : Int → K) (a b : Int) (h : a = b) : sum a b f = f a := by
  rw [h, sum_last f (Int.le_refl b), sum_empty f _ _ (by omega), AddCommMonoid.zero_add]

theorem sum_split (f : Int → K) (a b c : Int) :
    a - 1 ≤ c ∧ c ≤ b → sum a b f = sum a c f + sum (c + 1) b f := by
  induction b using upwards (c + 1) with
  | below b h => intro _; rw [sum_empty f _ b h, show b = c by omega, Semiring.add_zero]
  | next b h ih =>
    intro _; rw [sum_last f h, sum_last f (by omega : a ≤ b), ih (by omega), Semiring.add_assoc]

theorem sum_constant (x : K) (a b : Int) :
    a - 1 ≤ b → sum a b (fun _ => x) = ((b : K) - a + 1) * x := by
  induction b using upwards a with
  | below b h =>
    intro _; rw [sum_empty _ _ _ h, show b = a - 1 by omega, Ring.intCast_sub, Ring.intCast_one]
    grind
  | next b h ih =>
    intro _; rw [sum_last _ h, ih (by omega), Ring.intCast_sub, Ring.intCast_one]; grind

theorem sum_linear (f g : Int → K) (x y : K) (a b : Int) :
    sum a b (fun i => x * f i + y * g i) = x * sum a b f + y * sum a b g := by
  induction b using upwards a with
  | below b h => simp only [sum_empty _ _ _ h, Semiring.mul_zero, Semiring.add_zero]
  | next b h ih => simp only [sum_last _ h, ih]; grind

theorem sum_monotone (f g : Int → K) (a b : Int) :
    (∀ i, a ≤ i ∧ i ≤ b → f i ≤ g i) → sum a b f ≤ sum a b g := by
  induction b using upwards a with
  | below b h => intro _; simp only [sum_empty _ _ _ h]; exact Std.le_refl _
  | next b h ih =>
    intro each; simp only [sum_last _ h]
    exact OrderedAdd.add_le_add (ih fun i _ => each i (by omega)) (each b (by omega))

theorem sum_equal (f g : Int → K) (a b : Int) (h : ∀ i, a ≤ i ∧ i ≤ b → f i = g i) :
    sum a b f = sum a b g :=
  Std.le_antisymm (sum_monotone f g a b fun i r => h i r ▸ Std.le_refl _)
    (sum_monotone g f a b fun i r => h i r ▸ Std.le_refl _)

theorem sum_strict (f g : Int → K) (a b : Int) :
    (∀ i, a ≤ i ∧ i ≤ b → f i < g i) ∧ a ≤ b → sum a b f < sum a b g := by
  intro ⟨each, h⟩
  have rest := sum_monotone f g a (b - 1) fun i _ => Preorder.le_of_lt (each i (by omega))
  simp only [sum_last _ h]
  exact Preorder.lt_of_le_of_lt (OrderedAdd.add_le_left rest (f b))
    (OrderedAdd.add_lt_right _ (each b (by omega)))

theorem sum_zero (a b : Int) : sum a b (fun _ => (0 : K)) = 0 := by
  induction b using upwards a with
  | below b h => exact sum_empty _ _ _ h
  | next b h ih => rw [sum_last _ h, ih, Semiring.add_zero]

theorem sum_term (f : Int → K) (a b c : Int) :
    (∀ i, a ≤ i ∧ i ≤ b → f i ≥ 0) ∧ a ≤ c ∧ c ≤ b → f c ≤ sum a b f := by
  intro ⟨each, low, high⟩
  have before := sum_monotone (fun _ => 0) f a (c - 1) fun i _ => each i (by omega)
  have after := sum_monotone (fun _ => 0) f (c + 1) b fun i _ => each i (by omega)
  rw [sum_zero] at before after
  rw [sum_split f a b c (by omega), sum_last f low]
  clear each; grind

theorem sum_shift (f : Int → K) (a b c : Int) :
    sum a b f = sum (a - c) (b - c) fun i => f (i + c) := by
  induction b using upwards a with
  | below b h => rw [sum_empty _ _ _ h, sum_empty _ _ _ (by omega)]
  | next b h ih =>
    rw [sum_last _ h, sum_last _ (by omega : a - c ≤ b - c), ih]; congr 2 <;> omega

theorem sum_reflect (f : Int → K) (a b c : Int) :
    sum a b f = sum (c - b) (c - a) fun i => f (c - i) := by
  induction b using upwards a with
  | below b h => rw [sum_empty _ _ _ h, sum_empty _ _ _ (by omega)]
  | next b h ih =>
    rw [sum_last _ h, ih, sum_split _ (c - b) _ (c - b) (by omega),
      sum_single _ (c - b) (c - b) rfl, Semiring.add_comm]
    congr 2 <;> omega

theorem sum_swap (f : Int → Int → K) (a b c d : Int) :
    sum a b (fun i => sum c d (f i)) = sum c d fun j => sum a b (f · j) := by
  induction b using upwards a with
  | below b h => simp only [sum_empty _ _ _ h, sum_zero]
  | next b h ih =>
    have both := sum_linear (fun j => sum a (b - 1) (f · j)) (f b) 1 1 c d
    simp only [Semiring.one_mul] at both
    simp only [sum_last _ h, ih, both]

end Law
