function [y_pred, scores] = ridge_elm(X_train, y_train, X_test, split)
% RIDGE_ELM  An extreme learning machine with n neurons and the ridge penalty 1/C.

params = struct('n', 200, 'C', 1);
if isfield(split, 'params')
    for name = fieldnames(split.params)'
        params.(name{1}) = split.params.(name{1});
    end
end

n_inputs = size(X_train, 2);
weights = randn(n_inputs, params.n) / sqrt(n_inputs);
biases = randn(1, params.n);
hidden = @(X) tanh(X * weights + biases);

has_classes = isfield(split, 'n_classes');
Y = y_train;
if has_classes
    Y = double(y_train == 1:split.n_classes);
end

% Centring gives an intercept that is not penalised.
H = hidden(X_train);
H_mean = mean(H, 1);
Y_mean = mean(Y, 1);
H = H - H_mean;
beta = (H' * H + eye(params.n) / params.C) \ (H' * (Y - Y_mean));

scores = (hidden(X_test) - H_mean) * beta + Y_mean;
y_pred = scores;
if has_classes
    [~, y_pred] = max(scores, [], 2);
end
end
