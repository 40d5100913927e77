"""Forecasting a series from its lags."""
