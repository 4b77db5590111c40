"""The chance that a learner gives to each choice that people made. See docs/predicting.md."""

from vod_engine.prediction.predictor import PARTICLES, TREMBLE, predict
from vod_engine.prediction.tables import Prediction

__all__ = ["PARTICLES", "TREMBLE", "Prediction", "predict"]
