function elmbench_serve(folder, name, file, marker)
% ELMBENCH_SERVE  Call the function NAME of FOLDER on the split in FILE, and put the result in that file.
%   Then print a line with MARKER, followed by any error and its place.

message = '';
try
    split = load(file);
    fclose(fopen(file, 'w'));  % so that no rows stay on the disk if this process is killed
    if ~strcmp(pwd, folder)
        cd(folder);
    end
    result = elmbench_call(str2func(name), split);
    save(file, '-v6', '-struct', 'result');
catch failure
    message = regexprep([place(failure.stack) failure.message], '\s+', ' ');
end
fprintf('%s%s\n', marker, message);
if exist('OCTAVE_VERSION', 'builtin')
    fflush(stdout);
end
end

function text = place(stack)
% The innermost line that is the user's own.
text = '';
for k = 1:numel(stack)
    [~, name, extension] = fileparts(stack(k).file);
    is_library = strncmp(stack(k).file, fullfile(matlabroot, 'share', 'octave'), numel(matlabroot) + 13) || ...
        strncmp(stack(k).file, fullfile(matlabroot, 'toolbox'), numel(matlabroot) + 8);
    if ~isempty(name) && ~is_library && ~strncmp(name, 'elmbench_', 9) && stack(k).line > 0
        text = sprintf('%s%s, line %d: ', name, extension, stack(k).line);
        return
    end
end
end
