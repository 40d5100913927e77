function [y_pred, scores] = ridge_elm(X_train, y_train, X_test, split)
% RIDGE_ELM  An extreme learning machine whose ridge penalty has the lowest leave-one-out error.

n_neurons = 200;
[n_rows, n_inputs] = size(X_train);
weights = randn(n_inputs, n_neurons) / sqrt(n_inputs);
biases = randn(1, n_neurons);
hidden = @(X) [X, tanh(X * weights + biases)];

has_classes = isfield(split, 'n_classes');
Y = y_train;
if has_classes
    Y = double(y_train == 1:split.n_classes);
end

% Centring gives an intercept that is not penalised.
H = hidden(X_train);
H_mean = mean(H, 1);
Y_mean = mean(Y, 1);
[U, S, V] = svd(H - H_mean, 'econ');
s = diag(S);
projected = U' * (Y - Y_mean);

lowest = Inf;
for penalty = 10 .^ (-4:0.5:4)
    shrinkage = s .^ 2 ./ (s .^ 2 + penalty);
    leverage = U .^ 2 * shrinkage + 1 / n_rows;
    errors = (Y - Y_mean - U * (shrinkage .* projected)) ./ (1 - leverage);
    if sum(errors(:) .^ 2) < lowest
        lowest = sum(errors(:) .^ 2);
        beta = V * (s ./ (s .^ 2 + penalty) .* projected);
    end
end

scores = (hidden(X_test) - H_mean) * beta + Y_mean;
y_pred = scores;
if has_classes
    [~, y_pred] = max(scores, [], 2);
end
end
