function Y = elmbench_predict(model, X)
%ELMBENCH_PREDICT Predict with a model from `elmbench export --format mat`.
%   model = load('model.mat');
%   names = jsondecode(model.names);
%   Y = elmbench_predict(model, X);
%
%   X has a row for each sample, and a column for each of names.inputs, in the
%   units of the training table. NaN is a missing value, and so are the numbers
%   model.missing_marks. For a category, pass its place in names.inputs(j).categories,
%   counted from 1. Any other number counts as the commonest category.
%
%   Y has a column for each of names.outputs: a target, or the probability
%   of a class. A row of X with an infinite value gets NaN.

if size(X, 2) ~= max(model.source)
    error('X has %d columns, and the model takes %d.', size(X, 2), max(model.source));
end
X = full(double(X));
Z = X(:, model.source);
missing = isnan(Z) | (ismember(Z, model.missing_marks) & model.category == 0);
unusable = any(isinf(Z) | (missing & isnan(model.fill)), 2);
for i = find(model.category > 0)
    known = ismember(Z(:, i), model.category(model.source == model.source(i)));
    Z(~known, i) = model.commonest(i);
    Z(:, i) = Z(:, i) == model.category(i);
end
Z = (Z - model.mean) ./ model.scale;
fill = repmat(model.fill, size(Z, 1), 1);
Z(missing) = fill(missing);
Z = (min(max(Z, model.low), model.high) - model.centre) ./ model.spread;
if ~isempty(model.mixing)
    Z = Z * model.mixing;
end

activate = struct('linear', @(a) a, 'sigmoid', @(a) 1 ./ (1 + exp(-a)), 'tanh', @tanh, ...
    'threshold', @(a) a >= 0, 'sine', @sin, 'rbf', @exp, 'relu', @(a) max(a, 0), ...
    'bell', @(a) exp(-a .^ 2), 'matern', @(a) (1 + sqrt(abs(a))) .* exp(-sqrt(abs(a))));
H = [Z, ones(size(Z, 1), 1), sum(Z .^ 2, 2)] * model.weights';
for j = 1:size(H, 2)
    H(:, j) = feval(activate.(model.activations{j}), H(:, j));
end
Y = min(max(H * model.output_weights + model.bias, model.floor), model.ceiling);

if ~isempty(model.log_offset)
    Y = max(exp(min(Y, model.largest_log)) - model.log_offset, 0);
elseif ~isempty(model.class_weights)
    if isempty(model.coefficients)
        evidence = tanh(Y - 0.5);
    else
        evidence = model.coefficients(1) * Y;
        for i = 1:numel(model.floors)
            evidence = evidence + model.coefficients(i + 1) * log(min(max(Y, 0), 1) + model.floors(i));
        end
    end
    Y = evidence * model.class_weights + model.class_bias;
    Y = exp(Y - max(Y, [], 2));
    Y = Y ./ sum(Y, 2);
end
Y(unusable, :) = NaN;
end
