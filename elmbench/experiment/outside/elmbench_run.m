function elmbench_run(method, predictions)
% ELMBENCH_RUN  Fit a method to every split in this folder, and save its predictions.
%   ELMBENCH_RUN(@f) calls y_pred = f(X_train, y_train, X_test) for each split that has no predictions yet.
%   It stops if the predictions so far are those of another function, or of an earlier version of f.
%   If f is declared with a second output, that is saved as the scores of the classes.
%   If f is declared with a fourth input, it gets the whole split, with n_classes, seed and any groups_train.
%
%   ELMBENCH_RUN(@f, 'other') saves into that subfolder, for `elmbench score --predictions other`.

if nargin < 2
    predictions = 'predictions';
end
folder = fileparts(mfilename('fullpath'));
out = fullfile(folder, predictions);
if ~exist(out, 'dir')
    mkdir(out);
end
check_same_method(method, out);
manifest = fileread(fullfile(folder, 'manifest.json'));
names = regexp(manifest, '"([^"]+--\d+)(?:\.mat|\.X_train\.csv)"', 'tokens');

[n_fitted, n_skipped, n_failed] = deal(0);
for k = 1:numel(names)
    name = names{k}{1};
    file = fullfile(out, [name '.mat']);
    if exist(file, 'file')
        n_skipped = n_skipped + 1;
        continue
    end
    try
        split = read_split(fullfile(folder, 'splits', name));
        result = elmbench_call(method, split);
        result.split_id = split.split_id;
    catch failure
        if strcmp(failure.identifier, 'elmbench:notNumbers')
            rethrow(failure);  % every split would end so
        end
        fprintf(2, '%s failed: %s\n', name, failure.message);
        n_failed = n_failed + 1;
        continue
    end
    % Under another name first, so that an interruption leaves no half of a file.
    draft = fullfile(out, 'draft.tmp');
    save('-v7', draft, '-struct', 'result');
    if exist('OCTAVE_VERSION', 'builtin')
        rename(draft, file);  % its movefile takes brackets in a path for a pattern
    else
        movefile(draft, file);
    end
    n_fitted = n_fitted + 1;
    fprintf('%d/%d %s\n', k, numel(names), name);
end
fprintf('%d fitted, %d done before, %d failed\n', n_fitted, n_skipped, n_failed);
end

function check_same_method(method, out)
% Splits that have predictions are skipped, so those must be this very function's.
file = fullfile(out, 'method.txt');
text = described(method);
if exist(file, 'file') && ~isempty(dir(fullfile(out, '*.mat'))) && ~strcmp(fileread(file), text)
    error('elmbench:otherMethod', ['%s holds the predictions of another function, or of an earlier version. ' ...
        'Delete them, or name another subfolder, as in elmbench_run(@f, ''second'').'], out);
end
handle = fopen(file, 'w');
fwrite(handle, text);
fclose(handle);
end

function text = described(method)
% Its name or expression, the values that an anonymous function holds, and the user's files that it names.
text = func2str(method);
details = functions(method);
if isfield(details, 'workspace') && ~isempty(details.workspace)
    held = details.workspace{1};
    text = [text evalc('disp(held)')];
end
[queue, seen] = deal(regexp(func2str(method), '[A-Za-z]\w*', 'match'), {});
while ~isempty(queue)
    name = queue{1};
    queue(1) = [];
    if any(strcmp(name, seen))
        continue
    end
    seen{end + 1} = name;
    source = which([name '.m']);
    if ~isempty(source) && exist(source, 'file') && ~strncmp(source, fullfile(matlabroot, ''), numel(matlabroot))
        code = fileread(source);
        text = sprintf('%s\n%s %d %.0f', text, name, numel(code), double(code) * mod(1:numel(code), 65521)');
        queue = [queue regexp(code, '[A-Za-z]\w*', 'match')];
    end
end
text(text > 126) = '?';
end

function split = read_split(stem)
if exist([stem '.mat'], 'file')
    split = load([stem '.mat']);
    return
end
split = struct();
for variable = {'X_train', 'y_train', 'X_test', 'seed', 'split_id', 'n_classes', 'groups_train'}
    file = [stem '.' variable{1} '.csv'];
    if exist(file, 'file')
        split.(variable{1}) = load('-ascii', file);
    end
end
end
