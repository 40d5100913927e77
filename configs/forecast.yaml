# Forecast a series of your own:  elmbench run forecast --data FILE --time COLUMN --target COLUMN --lags N
# Without --data it forecasts the airline passengers. ETS is left out unless statsmodels is installed.
name: forecast
datasets: [{name: airline, horizons: [1, 3, 12]}]
splits: {repeats: 5}
metrics: [rmse, mase]
imputer: mean
methods: [adaptive-elm, trop-elm, rvfl, esn, hist-gb, ridge, ets, seasonal-naive, persistence]
