# Ten data sets beyond the paper's, on the leaderboard's splits. Add your variant here, then meet the rivals with
#   elmbench compare extended --baseline leaderboard --against catboost
name: extended
datasets:
  - bank32nh
  - cpu_act
  - elevators_large
  - house_8l
  - pol
  - puma8nh
  - {name: pyrim, repeats: 10}
  - {name: triazines, repeats: 10}
  - wine_red
  - wine_white
splits: {repeats: 3}
methods: [adaptive-elm, trop-elm]
