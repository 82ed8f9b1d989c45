from symfm.errata.record import Erratum

ERRATA: tuple[Erratum, ...] = ()
