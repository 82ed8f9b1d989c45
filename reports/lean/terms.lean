/-! ## Formulas as data, and what they mean

Functions that Lean's kernel has to run are written with recursors, which it runs fastest. -/

/-- An integer formula. Variable 0 is the innermost bound index, and the free ones come last. -/
inductive Index where
  | lit (n : Nat) | var (n : Nat) | minus (a : Index) | plus (a b : Index) | times (a b : Index)

inductive Unary where | neg | sqrt | exp | log | abs
inductive Binary where | add | mul | div | pow | min | max
inductive Order where | eq | ne | lt | le | gt | ge
inductive Link where | and | or | implies

inductive Term where
  | num (n : Nat) | real (n : Nat) | int (n : Nat) | call (f : Nat) (args : List Index)
  | unary (op : Unary) (a : Term) | binary (op : Binary) (a b : Term)
  | sigma (lower upper : Index) (body : Term)

inductive Claim where
  | truth | falsity | relation (op : Order) (a b : Term) | link (op : Link) (p q : Claim)
  | every (body : Claim)

/-- A value for every real symbol and function. -/
structure World (K : Type) [OrderedField K] where
  exp : K → K
  log : K → K
  rpow : K → K → K
  whole_power : ∀ (x : K) (a : Int), rpow x a = x ^ a
  half_power : ∀ (x y : K) (a : Int), x > 0 ∧ 2 * y = a → rpow x y = sqrt (x ^ a)
  real : Nat → K
  call : Nat → List Int → K

def push {α : Type} (first : α) (rest : Nat → α) (n : Nat) : α := n.rec first fun k _ => rest k
def prepend {α : Type} (firsts : List α) (rest : Nat → α) : Nat → α :=
  firsts.rec rest fun first _ later => push first later
def lookup {α : Type} (pairs : List (Nat × α)) (n : Nat) : Option α :=
  pairs.rec none fun pair _ later => (Nat.beq pair.1 n).rec later (some pair.2)
def mapped {α β : Type} (f : α → β) (items : List α) : List β :=
  items.rec [] fun item _ rest => f item :: rest

theorem mapped_eq {α β : Type} (f : α → β) (items : List α) : mapped f items = items.map f := by
  induction items with
  | nil => rfl
  | cons _ _ ih => exact congrArg _ ih

section Meaning
variable {K : Type} [OrderedField K]

def Index.value (ρ : Nat → Int) : Index → Int
  | lit n => OfNat.ofNat n
  | var n => ρ n
  | minus a => -a.value ρ
  | plus a b => a.value ρ + b.value ρ
  | times a b => a.value ρ * b.value ρ

def Unary.apply (W : World K) (x : K) : Unary → K
  | neg => -x | sqrt => Symfm.sqrt x | exp => W.exp x | log => W.log x | abs => Symfm.abs x

def Binary.apply (W : World K) (x y : K) : Binary → K
  | add => x + y | mul => x * y | div => x / y | pow => W.rpow x y
  | min => Min.min x y | max => Max.max x y

def Order.apply {α : Type} [LE α] [LT α] (x y : α) : Order → Prop
  | eq => x = y | ne => x ≠ y | lt => x < y | le => x ≤ y | gt => x > y | ge => x ≥ y

def Link.apply (p q : Prop) : Link → Prop
  | and => p ∧ q | or => p ∨ q | implies => p → q

def Term.value (W : World K) (ρ : Nat → Int) : Term → K
  | num n => OfNat.ofNat n
  | real n => W.real n
  | int n => ρ n
  | call f args => W.call f (args.map (·.value ρ))
  | unary op a => op.apply W (a.value W ρ)
  | binary op a b => op.apply W (a.value W ρ) (b.value W ρ)
  | sigma a b body => sum (a.value ρ) (b.value ρ) fun i => body.value W (push i ρ)

def Claim.Holds (W : World K) (ρ : Nat → Int) : Claim → Prop
  | truth => True
  | falsity => False
  | relation op a b => op.apply (a.value W ρ) (b.value W ρ)
  | link op p q => op.apply (p.Holds W ρ) (q.Holds W ρ)
  | every body => ∀ i : Int, body.Holds W (push i ρ)

end Meaning

theorem congrBoth {α β γ : Sort _} (f : α → β → γ) {a a' b b'} (x : a = a') (y : b = b') :
    f a b = f a' b' := x ▸ y ▸ rfl

/-! ### Equality -/

theorem both {p q : Bool} (h : (p.rec false q : Bool) = true) : p = true ∧ q = true := by
  cases p; cases h; exact ⟨rfl, h⟩

def Index.same (a : Index) : Index → Bool := a.rec
  (fun m b => match b with | lit n => Nat.beq m n | _ => false)
  (fun m b => match b with | var n => Nat.beq m n | _ => false)
  (fun _ f b => match b with | minus x => f x | _ => false)
  (fun _ _ f g b => match b with | plus x y => (f x).rec false (g y) | _ => false)
  (fun _ _ f g b => match b with | times x y => (f x).rec false (g y) | _ => false)

def Index.allSame (items : List Index) : List Index → Bool := items.rec
  (fun others => others.rec true fun _ _ _ => false)
  (fun a _ f others => others.rec false fun b rest _ => (a.same b).rec false (f rest))

def Term.same (a : Term) : Term → Bool := a.rec
  (fun m b => b.rec (Nat.beq m) (fun _ => false) (fun _ => false) (fun _ _ => false)
    (fun _ _ _ => false) (fun _ _ _ _ _ => false) fun _ _ _ _ => false)
  (fun m b => b.rec (fun _ => false) (Nat.beq m) (fun _ => false) (fun _ _ => false)
    (fun _ _ _ => false) (fun _ _ _ _ _ => false) fun _ _ _ _ => false)
  (fun m b => b.rec (fun _ => false) (fun _ => false) (Nat.beq m) (fun _ _ => false)
    (fun _ _ _ => false) (fun _ _ _ _ _ => false) fun _ _ _ _ => false)
  (fun f xs b => match b with
    | call g ys => (Nat.beq f g).rec false (Index.allSame xs ys) | _ => false)
  (fun o _ f b => match b with
    | unary p x => (Nat.beq o.ctorIdx p.ctorIdx).rec false (f x) | _ => false)
  (fun o _ _ f g b => b.rec (fun _ => false) (fun _ => false) (fun _ => false) (fun _ _ => false)
    (fun _ _ _ => false)
    (fun p x y _ _ => (Nat.beq o.ctorIdx p.ctorIdx).rec false ((f x).rec false (g y)))
    fun _ _ _ _ => false)
  (fun l u _ f b => match b with
    | sigma x y z => (l.same x).rec false ((u.same y).rec false (f z)) | _ => false)

def Claim.same (a : Claim) : Claim → Bool := a.rec
  (fun b => match b with | truth => true | _ => false)
  (fun b => match b with | falsity => true | _ => false)
  (fun o l r b => b.rec false false
    (fun p x y => (Nat.beq o.ctorIdx p.ctorIdx).rec false ((l.same x).rec false (r.same y)))
    (fun _ _ _ _ _ => false) fun _ _ => false)
  (fun o _ _ f g b => b.rec false false (fun _ _ _ => false)
    (fun p x y _ _ => (Nat.beq o.ctorIdx p.ctorIdx).rec false ((f x).rec false (g y)))
    fun _ _ => false)
  (fun _ f b => match b with | every x => f x | _ => false)

theorem Index.eq_of_same {a b : Index} (h : a.same b = true) : a = b := by
  induction a generalizing b <;> cases b <;> try exact Bool.noConfusion h
  case lit.lit | var.var => rw [Nat.eq_of_beq_eq_true h]
  case minus.minus f _ => rw [f h]
  case plus.plus f g _ _ | times.times f g _ _ => rw [f (both h).1, g (both h).2]

theorem Index.eq_of_allSame {a b : List Index} (h : allSame a b = true) : a = b := by
  induction a generalizing b <;> cases b <;> try exact Bool.noConfusion h
  case nil.nil => rfl
  case cons.cons f _ _ => rw [eq_of_same (both h).1, f (both h).2]

theorem Term.eq_of_same {a b : Term} (h : a.same b = true) : a = b := by
  induction a generalizing b <;> cases b <;> try exact Bool.noConfusion h
  case num.num | real.real | int.int => rw [Nat.eq_of_beq_eq_true h]
  case call.call => rw [Nat.eq_of_beq_eq_true (both h).1, Index.eq_of_allSame (both h).2]
  case unary.unary o _ f p _ =>
    have op := (both h).1
    rw [f (both h).2]; cases o <;> cases p <;> first | exact Eq.refl _ | exact Bool.noConfusion op
  case binary.binary o _ _ f g p _ _ =>
    have ⟨op, rest⟩ := both h
    rw [f (both rest).1, g (both rest).2]
    cases o <;> cases p <;> first | exact Eq.refl _ | exact Bool.noConfusion op
  case sigma.sigma f _ _ _ =>
    have ⟨lower, rest⟩ := both h
    rw [Index.eq_of_same lower, Index.eq_of_same (both rest).1, f (both rest).2]

theorem Claim.eq_of_same {a b : Claim} (h : a.same b = true) : a = b := by
  induction a generalizing b <;> cases b <;> try exact Bool.noConfusion h
  case truth.truth | falsity.falsity => rfl
  case relation.relation o _ _ p _ _ =>
    have ⟨op, rest⟩ := both h
    rw [Term.eq_of_same (both rest).1, Term.eq_of_same (both rest).2]
    cases o <;> cases p <;> first | exact Eq.refl _ | exact Bool.noConfusion op
  case link.link o _ _ f g p _ _ =>
    have ⟨op, rest⟩ := both h
    rw [f (both rest).1, g (both rest).2]
    cases o <;> cases p <;> first | exact Eq.refl _ | exact Bool.noConfusion op
  case every.every f _ => rw [f h]

/-! ### Substitution -/

def Index.term (a : Index) : Term := a.rec .num .int (fun _ x => .unary .neg x)
  (fun _ _ x y => .binary .add x y) (fun _ _ x y => .binary .mul x y)

def Index.put (σ : Nat → Index) (a : Index) : Index :=
  a.rec lit σ (fun _ x => minus x) (fun _ _ x y => plus x y) (fun _ _ x y => times x y)

def shift (depth n : Nat) : Index := .var (Nat.add n depth)
def underBinder (σ : Nat → Index) : Nat → Index := push (.var 0) fun n => (σ n).put (shift 1)

/-- Replaces real symbols, calls and integer variables. The last argument counts binders. -/
def Term.replace (real : Nat → Nat → Term) (call : Nat → Nat → List Index → Term) (a : Term) :
    (Nat → Index) → Nat → Term := a.rec
  (fun n _ _ => num n)
  (fun n _ d => real d n)
  (fun n σ _ => (σ n).term)
  (fun f args σ d => call d f (mapped (·.put σ) args))
  (fun op _ x σ d => unary op (x σ d))
  (fun op _ _ x y σ d => binary op (x σ d) (y σ d))
  (fun l u _ x σ d => sigma (l.put σ) (u.put σ) (x (underBinder σ) d.succ))

def Claim.replace (real : Nat → Nat → Term) (call : Nat → Nat → List Index → Term) (a : Claim) :
    (Nat → Index) → Nat → Claim := a.rec
  (fun _ _ => truth)
  (fun _ _ => falsity)
  (fun op l r σ d => relation op (l.replace real call σ d) (r.replace real call σ d))
  (fun op _ _ x y σ d => link op (x σ d) (y σ d))
  (fun _ x σ d => every (x (underBinder σ) d.succ))

def Term.put (σ : Nat → Index) (a : Term) : Term := a.replace (fun _ => real) (fun _ => call) σ 0
def Claim.put (σ : Nat → Index) (a : Claim) : Claim :=
  a.replace (fun _ => .real) (fun _ => .call) σ 0
def Claim.at (body : Claim) (value : Index) : Claim := body.put (push value .var)

/-- An instance of a claim. A function's arguments are the first variables of its formula. -/
def Claim.instance (reals calls : List (Nat × Term)) (σ : Nat → Index) (a : Claim) : Claim :=
  a.replace
    (fun d n => (lookup reals n).rec (.real n) fun x => d.rec x fun _ _ => x.put (shift d))
    (fun d f args => (lookup calls f).rec (.call f args) (·.put (prepend args (shift d)))) σ 0

section Substitution
open Lean.Grind
variable {K : Type} [OrderedField K] {W : World K} {ρ : Nat → Int}

def values (σ : Nat → Index) (ρ : Nat → Int) (n : Nat) : Int := (σ n).value ρ

theorem Index.value_term (a : Index) : a.term.value W ρ = (a.value ρ : K) := by
  induction a with
  | lit n => exact (Ring.intCast_ofNat n).symm
  | var n => rfl
  | minus a x => exact (congrArg (-·) x).trans (Ring.intCast_neg _).symm
  | plus a b x y => exact (congrBoth (· + ·) x y).trans (Ring.intCast_add _ _).symm
  | times a b x y => exact (congrBoth (· * ·) x y).trans (Ring.intCast_mul _ _).symm

theorem Index.value_put (σ : Nat → Index) (a : Index) :
    (a.put σ).value ρ = a.value (values σ ρ) := by
  induction a with
  | lit n | var n => rfl
  | minus a x => exact congrArg (-·) x
  | plus a b x y => exact congrBoth (· + ·) x y
  | times a b x y => exact congrBoth (· * ·) x y

theorem values_push (a : Index) (σ : Nat → Index) :
    values (push a σ) ρ = push (a.value ρ) (values σ ρ) := by
  funext n; cases n <;> rfl

theorem values_underBinder (σ : Nat → Index) (i : Int) :
    values (underBinder σ) (push i ρ) = push i (values σ ρ) := by
  funext n; cases n; rfl; exact Index.value_put _ _

variable {real : Nat → Nat → Term} {call : Nat → Nat → List Index → Term}

/-- Under any number of binders, the replacements have these values. -/
structure Replaces (W : World K) (outer : Nat → Int) (real : Nat → Nat → Term)
    (call : Nat → Nat → List Index → Term) where
  reals : Nat → K
  calls : Nat → List Int → K
  real_eq : ∀ d ρ n, values (shift d) ρ = outer → (real d n).value W ρ = reals n
  call_eq : ∀ d ρ f args, values (shift d) ρ = outer →
    (call d f args).value W ρ = calls f (args.map (·.value ρ))

def Replaces.world {outer} (R : Replaces W outer real call) : World K :=
  { W with real := R.reals, call := R.calls }

theorem Term.value_replace {outer} (R : Replaces W outer real call) (a : Term) (σ d)
    (h : values (shift d) ρ = outer) :
    (a.replace real call σ d).value W ρ = a.value R.world (values σ ρ) := by
  induction a generalizing ρ σ d with
  | num n => rfl
  | real n => exact R.real_eq d ρ n h
  | int n => exact Index.value_term _
  | call f args =>
    refine (R.call_eq d ρ f _ h).trans (congrArg _ ?_)
    simp only [mapped_eq, List.map_map, Function.comp_def, Index.value_put]
  | unary op a x => exact congrArg (op.apply W) (x σ d h)
  | binary op a b x y => exact congrBoth (op.apply W · ·) (x σ d h) (y σ d h)
  | sigma l u a x =>
    show sum ((l.put σ).value ρ) ((u.put σ).value ρ) _ = sum _ _ _
    rw [l.value_put, u.value_put]; refine congrArg _ (funext fun i => ?_)
    exact values_underBinder σ i ▸ x (ρ := push i ρ) _ d.succ h

theorem Claim.holds_replace {outer} (R : Replaces W outer real call) (a : Claim) (σ d)
    (h : values (shift d) ρ = outer) :
    (a.replace real call σ d).Holds W ρ = a.Holds R.world (values σ ρ) := by
  induction a generalizing ρ σ d with
  | truth | falsity => rfl
  | relation op l r =>
    exact congrBoth (op.apply · ·) (l.value_replace R σ d h) (r.value_replace R σ d h)
  | link op a b x y => exact congrBoth (op.apply · ·) (x σ d h) (y σ d h)
  | every a x =>
    exact forall_congr fun i => values_underBinder σ i ▸ x (ρ := push i ρ) _ d.succ h

def Replaces.nothing (W : World K) (ρ) : Replaces W ρ (fun _ => .real) (fun _ => .call) :=
  ⟨W.real, W.call, fun _ _ _ _ => rfl, fun _ _ _ _ _ => rfl⟩

theorem Term.value_put (σ) (a : Term) : (a.put σ).value W ρ = a.value W (values σ ρ) :=
  a.value_replace (.nothing W ρ) σ 0 rfl

theorem Claim.holds_put (σ) (a : Claim) : (a.put σ).Holds W ρ = a.Holds W (values σ ρ) :=
  a.holds_replace (.nothing W ρ) σ 0 rfl

theorem Claim.holds_at (a : Claim) (i : Index) :
    (a.at i).Holds W ρ = a.Holds W (push (i.value ρ) ρ) := by
  rw [Claim.at, holds_put, values_push]; rfl

def World.instance (W : World K) (ρ : Nat → Int) (reals calls : List (Nat × Term)) : World K :=
  { W with
    real n := (lookup reals n).elim (W.real n) (·.value W ρ)
    call f args := (lookup calls f).elim (W.call f args) (·.value W (prepend args ρ)) }

theorem Claim.holds_instance (reals calls σ) (a : Claim) :
    (a.instance reals calls σ).Holds W ρ = a.Holds (W.instance ρ reals calls) (values σ ρ) := by
  let V := W.instance ρ reals calls
  refine a.holds_replace (outer := ρ) ⟨V.real, V.call, ?_, ?_⟩ σ 0 rfl
  · rintro d inner n rfl
    simp only [V, World.instance]
    cases lookup reals n; rfl; cases d; rfl; exact Term.value_put _ _
  · rintro d inner f args rfl
    simp only [V, World.instance]
    cases lookup calls f; rfl
    refine (Term.value_put _ _).trans (congrArg (Term.value W · _) ?_)
    induction args with
    | nil => rfl
    | cons _ _ ih => exact (values_push _ _).trans (congrArg _ ih)

end Substitution
