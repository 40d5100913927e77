# The one list of public names. Type checkers read it, and so does lazy_loader at run time.
from .api.comparing import compare as compare
from .api.loading import load_dataset as load_dataset
from .api.running import run as run
from .errors import InputError as InputError
from .models.adaptive import AdaptiveELMClassifier as AdaptiveELMClassifier
from .models.adaptive import AdaptiveELMRegressor as AdaptiveELMRegressor
from .models.classifiers import ELMClassifier as ELMClassifier
from .models.classifiers import MultiELMClassifier as MultiELMClassifier
from .models.classifiers import OPELMClassifier as OPELMClassifier
from .models.classifiers import TROPELMClassifier as TROPELMClassifier
from .models.elm import ELMRegressor as ELMRegressor
from .models.gp import GPRegressor as GPRegressor
from .models.kernel import KernelELMRegressor as KernelELMRegressor
from .models.mlp import MLPClassifier as MLPClassifier
from .models.mlp import MLPRegressor as MLPRegressor
from .models.multi import MultiELMRegressor as MultiELMRegressor
from .models.penalized import PenalizedELMRegressor as PenalizedELMRegressor
from .models.pruned import OPELMRegressor as OPELMRegressor
from .models.pruned import TROPELMRegressor as TROPELMRegressor
from .models.regularized import RegularizedELMRegressor as RegularizedELMRegressor
from .models.ridge import RidgeRegressor as RidgeRegressor
from .models.svm import SVMClassifier as SVMClassifier
from .models.svm import SVMRegressor as SVMRegressor

__version__: str
