/-! ## Definitions

These, and Lean's own, are all that the statements use. -/

/-- A linearly ordered field, such as the rationals or the reals. -/
class OrderedField (K : Type) extends Lean.Grind.Field K, LE K, LT K, Min K, Max K,
    Std.IsLinearOrder K, Std.LawfulOrderLT K, Lean.Grind.OrderedRing K where
  min_left : ∀ x y : K, x ≤ y → min x y = x
  min_right : ∀ x y : K, x ≥ y → min x y = y
  max_left : ∀ x y : K, x ≥ y → max x y = x
  max_right : ∀ x y : K, x ≤ y → max x y = y

instance : OrderedField Rat where
  min_left := by grind
  min_right := by grind
  max_left := by grind
  max_right := by grind

scoped instance (priority := low) {K : Type} [OrderedField K] : IntCast K := Lean.Grind.Ring.intCast

-- Lean would find this by itself, after a long search.
scoped instance (priority := high) {K : Type} [OrderedField K] {n : Nat} : OfNat K n :=
  Lean.Grind.Semiring.ofNat n

-- A numeral in an exponent is a natural number.
@[default_instance high]
abbrev naturalPower {K : Type} [OrderedField K] : HPow K Nat K := Lean.Grind.Semiring.npow

def abs {K : Type} [OrderedField K] (x : K) : K := max x (-x)

/-- `sumFrom a f n` is `f a + f (a + 1) + …`, with `n` terms. -/
def sumFrom {K : Type} [OrderedField K] (a : Int) (f : Int → K) : Nat → K
  | 0 => 0
  | n + 1 => sumFrom a f n + f (a + n)

/-- `sum a b f` is `f a + … + f b`, which is 0 if `b < a`. -/
def sum {K : Type} [OrderedField K] (a b : Int) (f : Int → K) : K := sumFrom a f (b + 1 - a).toNat

open Classical in
/-- The nonnegative square root, or 0 if the field has none. A statement names each root by a
variable instead, unless it depends on a bound index. -/
noncomputable def sqrt {K : Type} [OrderedField K] (x : K) : K :=
  if h : ∃ y, y ≥ 0 ∧ y ^ 2 = x then h.choose else 0

/-- Textbook facts about the real exponential, logarithm and power. They are not proved here:
a theorem that needs them has them as a hypothesis. -/
structure RealLaws {K : Type} [OrderedField K] (exp log : K → K) (rpow : K → K → K) : Prop where
  whole_power : ∀ (x : K) (a : Int), rpow x a = x ^ a
  half_power : ∀ (x y : K) (a : Int), x > 0 ∧ 2 * y = a → rpow x y = sqrt (x ^ a)
  real_power : ∀ x y : K, x > 0 → rpow x y = exp (y * log x)
  exp_positive : ∀ x : K, exp x > 0
  exp_add : ∀ x y : K, exp (x + y) = exp x * exp y
  exp_tangent : ∀ x : K, exp x ≥ 1 + x
  exp_log : ∀ x : K, x > 0 → exp (log x) = x
  log_exp : ∀ x : K, log (exp x) = x

/-- A claim about a range of integers is decided by trying each. -/
scoped instance (a b : Int) (P : Int → Prop) [DecidablePred P] :
    Decidable (∀ i : Int, a ≤ i ∧ i ≤ b → P i) :=
  decidable_of_iff (∀ n : Nat, n < (b + 1 - a).toNat → P (a + n))
    ⟨fun h i _ => (by omega : a + ((i - a).toNat : Int) = i) ▸ h _ (by omega),
      fun h _ _ => h _ (by omega)⟩
