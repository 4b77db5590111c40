"""The claims of the thesis's chapter 6, each put as comparisons that could go either way."""

from collections.abc import Callable

from vod_engine.replication import fit_claims, norm_claims
from vod_engine.replication.evidence import Evidence
from vod_engine.replication.verdicts import Claim

CLAIMS: tuple[Callable[[Evidence], Claim], ...] = (
    fit_claims.beats_random,
    fit_claims.planning_fits_best,
    fit_claims.classicq_fit,
    fit_claims.headline_fit,
    norm_claims.solitary_volunteering,
    norm_claims.more_asymmetry,
    norm_claims.planners_take_turns,
    norm_claims.as_often_as_humans,
    norm_claims.classicq_takes_none,
    norm_claims.noise_is_stable,
    norm_claims.realists_are_quick,
    norm_claims.right_group_size,
    norm_claims.rare_patterns,
    fit_claims.average_fits,
    fit_claims.preference_and_fit,
    fit_claims.hope_and_fit,
    norm_claims.altruists_never_coordinate,
    norm_claims.pessimists_never_coordinate,
)
