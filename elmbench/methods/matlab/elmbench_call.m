function result = elmbench_call(method, split)
% ELMBENCH_CALL  Call a method on one split, with the random seed set. The result has y_pred, fit_seconds and any scores.

inputs = {split.X_train, split.y_train, split.X_test};
if declared(nargin(method)) >= 4
    inputs{4} = split;
end
has_scores = isfield(split, 'n_classes') && declared(nargout(method)) >= 2;
rng(split.seed, 'twister');  % by name, since the method may have turned on a legacy generator
start = tic;
if has_scores
    [result.y_pred, result.scores] = method(inputs{:});
else
    result.y_pred = method(inputs{:});
end
result.fit_seconds = toc(start);
result.y_pred = as_numbers(result.y_pred, 'y_pred');
if has_scores
    result.scores = as_numbers(result.scores, 'scores');
end
end

function numbers = as_numbers(values, name)
% Classifiers such as TreeBagger return their labels as text, in a cell array or a categorical.
if isa(values, 'categorical') || isa(values, 'string') || ischar(values)
    values = cellstr(values);
end
if iscellstr(values)
    labels = values;
    values = str2double(labels);
    if any(isnan(values(:)))
        word = labels{find(isnan(values), 1)};
        error('elmbench:notNumbers', '%s must be numbers, and the method returned ''%s''.', name, word);
    end
elseif iscell(values) && all(cellfun(@(value) isnumeric(value) || islogical(value), values(:)))
    values = cell2mat(cellfun(@double, values, 'UniformOutput', false));
end
if ~(isnumeric(values) || islogical(values))
    error('elmbench:notNumbers', '%s must be numbers, and the method returned a %s.', name, class(values));
end
numbers = full(double(values));
end

function n = declared(count)
% The count is negative if the last argument is varargin or varargout.
n = abs(count) - (count < 0);
end
