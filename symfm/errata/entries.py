"""What is printed, and what is right. The witnesses are kept apart, as they cost time to load."""

from symfm.errata.record import Erratum

PAPERS = {
    "H69": "Hellman, Learning with Finite Memory (1969)",
    "FH72": "Flower and Hellman, Hypothesis Testing with Finite Memory in Finite Time (1972)",
}

ERRATA = (
    Erratum(
        "minimum-of-three",
        "false",
        "H69 abstract; FH72 introduction",
        "$P_star$ is the least of $pi0$, $pi1$ and"
        " $(2*sqrt(pi0*pi1*gamma^(m - 1)) - 1)/(gamma^(m - 1) - 1)$.",
        "The formula never exceeds a prior, so the minimum always picks it, even where it is"
        " negative. It applies when $gamma^(m - 1) > max(pi0/pi1, pi1/pi0)$, and otherwise"
        " $P_star = min(pi0, pi1)$. The thesis has this right in (18).",
    ),
    Erratum(
        "example-1c",
        "false",
        "H69 Example 1c",
        "Coins with chances .501 and .499 need about 500 states for an error of .01.",
        "They need 1150 states. The example's point, that close coins cost much memory, stands.",
    ),
    Erratum(
        "example-3",
        "false",
        "H69 Example 3",
        "For the two Cauchy laws $gamma$ is about 33.6.",
        "$gamma = 17 + 12*sqrt(2)$, about 33.97; 33.6 is the square of the rounded ratio 5.8."
        " Two states give $P_star = (2 - sqrt(2))/4$, which agrees with the printed .15.",
    ),
    Erratum(
        "two-states",
        "false",
        "H69 Theorem 3, exception 1",
        "With two states some machine errs exactly $P_star$.",
        "This needs both extreme likelihood ratios to have positive chance, as for coins. It fails"
        " in the thesis's Examples 2 and 3.",
        ("H69:Theorem 3",),
    ),
    Erratum(
        "closed-traps",
        "false",
        "H69, before (35)",
        "The counter errs as much at $delta = 0$ as at $delta = 1$.",
        "Both fall well short of $P_star$, which is the point being made, but the two errors"
        " differ.",
    ),
    Erratum(
        "uniqueness",
        "false",
        "H69, after Theorem 6",
        "The saturable counter is in essence the only family whose error tends to $P_star$.",
        "Theorems 5 and 6 fix where nearly all the flow goes, and not the machine's structure."
        " A machine that falls back to state 1 on tails tends to $P_star$ too.",
    ),
    Erratum(
        "no-atom",
        "false",
        "H69 Appendix IV",
        "If $gamma$ is infinite but no observation has an infinite ratio, $k$ is near 0.",
        "That can hold when just one extreme ratio is infinite or 0. The thesis's Example 2 has"
        " both, and there $k_star = 1$.",
        ("H69:Appendix IV",),
    ),
    Erratum(
        "limit",
        "false",
        "FH72, results and conclusions",
        "The least error after $N$ samples tends to $P_star$, as $log(N)/N$.",
        "That law belongs to the counter with traps at its ends. A machine with an absorbing end,"
        " tuned to $N$, can tend to a limit $L$ below $P_star$ (see absorbing-end). The thesis is"
        " untouched, as it fixes the machine before time runs. The limit of the true optimum is"
        " not known here.",
    ),
    Erratum(
        "symmetry",
        "false",
        "FH72, on Conjecture 2",
        "With four states the best machine is the symmetric counter with traps at its ends, and"
        " with any number it tends to a symmetric machine as $N$ grows.",
        "An asymmetric machine with an absorbing end beats every such counter. The argument for"
        " symmetry in the limit assumes that the least error tends to $P_star$, which it does not."
        " The authors themselves found the conjecture false for an odd number of states.",
        ("FH72:Conjecture 2",),
    ),
    Erratum(
        "conjecture-3",
        "false",
        "FH72 Conjecture 3",
        "The best machine, which moves only between neighbours, leaves to chance only its moves"
        " towards the middle.",
        "It can pay to slow a move towards an end as well. The authors report a numerical search,"
        " which can miss such a machine.",
        ("FH72:Conjecture 3",),
    ),
    Erratum(
        "conjecture-4",
        "false",
        "FH72 Conjecture 4",
        "The best chance $delta$ of leaving an end falls steadily to 0 as $N$ grows.",
        "In the counter with traps at its ends, by which the paper explains the trend, it can rise"
        " from one small $N$ to the next. The trend over large $N$ is as stated.",
        ("FH72:Conjecture 4",),
    ),
    Erratum(
        "time-averages",
        "missing hypothesis",
        "H69 Theorems 1, 2 and A1",
        "The bounds are on the law of the state in the long run.",
        "The long run must mean the average over time. A periodic machine has no limiting law, and"
        " can exceed the bound on the spread along a subsequence of times. Theorem A1 holds for"
        " random starts too, and is tight (see nonergodic-spread).",
        ("H69:Theorem 1", "H69:Theorem 2", "H69:Theorem A1"),
    ),
    Erratum(
        "trap-range",
        "missing hypothesis",
        "H69 (37)",
        "The counter leaves state $m$ with chance $k_star*delta$.",
        "As $k_star$ can exceed 1, this needs $delta <= min(1, 1/k_star)$. Small traps, which are"
        " all that the thesis uses, satisfy it.",
        ("H69:37",),
    ),
    Erratum(
        "end-decisions",
        "missing hypothesis",
        "H69 Theorem 4",
        "Three conditions on the stationary laws make the error tend to $P_star$.",
        "State 1 must also decide $H1$, and state $m$ must decide $H0$, as the Bayes rule does.",
        ("H69:Theorem 4",),
    ),
    Erratum(
        "tight-spread",
        "missing hypothesis",
        "H69 Theorems 5 and 6",
        "The spread tends to $gamma^(m - 1)$ exactly when two conditions on the flows hold.",
        "Both theorems need a finite $gamma > 1$, and Theorem 6 needs irreducible machines.",
        ("H69:Theorem 5", "H69:Theorem 6"),
    ),
    Erratum(
        "conjecture-0",
        "missing hypothesis",
        "FH72 Conjecture 0",
        "The best machine never moves down on heads, nor up on tails.",
        "This depends on how the states are numbered, and the paper's start in the middle"
        " restricts the numbering. With that start it fails, as symfm rerun shows. With a free"
        " start it is neither proved nor refuted here.",
        ("FH72:Conjecture 0",),
    ),
    Erratum(
        "example-1a",
        "approximation",
        "H69 Example 1a",
        "For coins .99...99 and .99...90, five states give $P_star = 1/101$.",
        "That is the limit as the nines grow in number.",
    ),
    Erratum(
        "square-root",
        "approximation",
        "H69 (A17)",
        "The error at the first end reached is about $sqrt(P_star)$, or more.",
        "Under equal priors it is always less, by a factor that tends to 1 as the memory grows.",
        ("H69:A17",),
    ),
    Erratum(
        "escape-time",
        "approximation",
        "H69 Appendix III",
        "The escape time is proportional to $1/delta$.",
        "It is affine in $1/delta$, and so proportional as $delta$ tends to 0, which is what the"
        " appendix goes on to show (see escape-time).",
    ),
)
