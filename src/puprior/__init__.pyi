from . import metrics as metrics
from .api.estimate import Estimate as Estimate
from .api.functions import distance_curve as distance_curve
from .api.functions import estimate_prior as estimate_prior
from .api.functions import estimate_prior_from_scores as estimate_prior_from_scores
from .api.plans import AuditPlan as AuditPlan
from .api.plans import ReviewPlan as ReviewPlan
from .base.errors import EstimateWarning as EstimateWarning
from .base.errors import InputError as InputError
from .classifiers.batches import BatchShare as BatchShare
from .classifiers.forest import PUExtraTrees as PUExtraTrees
from .classifiers.loading import load as load
from .classifiers.network import PUNetwork as PUNetwork
from .classifiers.posterior import PosteriorClassifier as PosteriorClassifier
from .prior.registry import METHODS as METHODS
from .prior.share import Audit as Audit
from .prior.share import Bias as Bias
from .report.plots import plot as plot
from .review.rounds import Progress as Progress

__version__: str
