# Forecast a series of your own:  elmbench run forecast --data FILE --time COLUMN --target COLUMN --horizons 1,12
# Without --data it forecasts the airline passengers. ETS and Theta are left out unless statsmodels is installed.
name: forecast
datasets: [{name: airline, horizons: [1, 3, 12]}]
as_series: true
splits: {repeats: 5}
metrics: [rmse, mase, coverage]
imputer: mean
methods: [adaptive-elm, adaptive-elm-light, trop-elm, rvfl, esn, hist-gb, ridge, ets, theta, seasonal-naive, persistence]
