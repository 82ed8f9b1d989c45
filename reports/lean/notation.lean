/-! ## Short names for writing formulas as data -/

namespace Checked

def num := Term.num
def neg := Term.unary .neg
def sqrt := Term.unary .sqrt
def exp := Term.unary .exp
def log := Term.unary .log
def abs := Term.unary .abs
def add := Term.binary .add
def mul := Term.binary .mul
def div := Term.binary .div
def pow := Term.binary .pow
def min := Term.binary .min
def max := Term.binary .max
def sub (a b : Term) := Term.binary .add a (.unary .neg b)
def eq := Claim.relation .eq
def ne := Claim.relation .ne
def lt := Claim.relation .lt
def le := Claim.relation .le
def gt := Claim.relation .gt
def ge := Claim.relation .ge
def and := Claim.link .and
def or := Claim.link .or
def implies := Claim.link .implies

/-- Claims by number, as a search tree. -/
inductive Listing where
  | entry (claim : Claim) | fork (first : Nat) (before after : Listing)

def Listing.get (listing : Listing) (k : Nat) : Claim :=
  listing.rec id fun first _ _ before after => (Nat.ble first k).rec before after

end Checked
