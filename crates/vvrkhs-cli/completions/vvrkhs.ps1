
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'vvrkhs' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'vvrkhs'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'vvrkhs' {
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('fit', 'fit', [CompletionResultType]::ParameterValue, 'Fit a model to a table. Whatever is not set is tuned')
            [CompletionResult]::new('predict', 'predict', [CompletionResultType]::ParameterValue, 'Write a row of predictions for each row of a table')
            [CompletionResult]::new('score', 'score', [CompletionResultType]::ParameterValue, 'Measure a model on rows whose outcome is known')
            [CompletionResult]::new('plot', 'plot', [CompletionResultType]::ParameterValue, 'Draw a model against a table, as SVG')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Say how much each column matters to a model, and how its answer changes with each')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Describe a model file')
            [CompletionResult]::new('calibrate', 'calibrate', [CompletionResultType]::ParameterValue, 'Calibrate intervals, outlier shares, or a classifier''s probabilities or sets, on rows that the model has not seen')
            [CompletionResult]::new('spectrum', 'spectrum', [CompletionResultType]::ParameterValue, 'Find the eigenvalues and eigenfunctions of a model''s kernel on a table')
            [CompletionResult]::new('bound', 'bound', [CompletionResultType]::ParameterValue, 'Compute error bounds, from assumptions or from a model and its training rows')
            [CompletionResult]::new('reference', 'reference', [CompletionResultType]::ParameterValue, 'Print the help of every command, as Markdown')
            [CompletionResult]::new('schema', 'schema', [CompletionResultType]::ParameterValue, 'Print the JSON Schema of configuration files')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'vvrkhs;fit' {
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('ridge', 'ridge', [CompletionResultType]::ParameterValue, 'Predict the mean of one or more targets, which lend each other strength')
            [CompletionResult]::new('quantile', 'quantile', [CompletionResultType]::ParameterValue, 'Predict every quantile of one or more targets, and draw them together. Quantiles never cross')
            [CompletionResult]::new('expectile', 'expectile', [CompletionResultType]::ParameterValue, 'Predict every expectile of a target: the mean, when errors above and below it weigh differently')
            [CompletionResult]::new('curves', 'curves', [CompletionResultType]::ParameterValue, 'Predict a whole curve, such as a spectrum or a day''s load, at any point of it')
            [CompletionResult]::new('survival', 'survival', [CompletionResultType]::ParameterValue, 'Predict the time to an event, such as churn or failure, from rows of which many are not over yet')
            [CompletionResult]::new('classify', 'classify', [CompletionResultType]::ParameterValue, 'Tell two or more classes apart, for every balance of costs')
            [CompletionResult]::new('density', 'density', [CompletionResultType]::ParameterValue, 'Find the outliers, for every share of rows to flag')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'vvrkhs;fit;ridge' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The columns to predict. An empty cell is a missing output')
            [CompletionResult]::new('--task-column', '--task-column', [CompletionResultType]::ParameterName, 'One row is one observation, and this column names its task')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--time', '--time', [CompletionResultType]::ParameterName, 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift')
            [CompletionResult]::new('--increasing', '--increasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may fall')
            [CompletionResult]::new('--decreasing', '--decreasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may rise')
            [CompletionResult]::new('--exposure', '--exposure', [CompletionResultType]::ParameterName, 'Each target is a count or a total over this much time, money or population, and its mean is proportional to it')
            [CompletionResult]::new('--coupling', '--coupling', [CompletionResultType]::ParameterName, 'How alike the tasks are, from 0 (independent) to 1 (the same) [default: learned]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;quantile' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The columns to predict. Among several, an empty cell is a missing target')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--time', '--time', [CompletionResultType]::ParameterName, 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift')
            [CompletionResult]::new('--increasing', '--increasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may fall')
            [CompletionResult]::new('--decreasing', '--decreasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may rise')
            [CompletionResult]::new('--exposure', '--exposure', [CompletionResultType]::ParameterName, 'Each target is a count or a total over this much time, money or population, and its mean is proportional to it')
            [CompletionResult]::new('--anchors', '--anchors', [CompletionResultType]::ParameterName, 'How many values of θ to train at, or exactly which')
            [CompletionResult]::new('--theta-length-scale', '--theta-length-scale', [CompletionResultType]::ParameterName, 'The length scale of a Gaussian kernel on θ')
            [CompletionResult]::new('--smoothing', '--smoothing', [CompletionResultType]::ParameterName, 'The width over which the corner of the loss is rounded')
            [CompletionResult]::new('--folds', '--folds', [CompletionResultType]::ParameterName, 'The number of cross-validation folds')
            [CompletionResult]::new('--crossing-penalty', '--crossing-penalty', [CompletionResultType]::ParameterName, 'The weight of the penalty on quantiles that cross')
            [CompletionResult]::new('--lower-bound', '--lower-bound', [CompletionResultType]::ParameterName, 'The least value that the target can take')
            [CompletionResult]::new('--upper-bound', '--upper-bound', [CompletionResultType]::ParameterName, 'The greatest value that the target can take')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;expectile' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The column to predict')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--time', '--time', [CompletionResultType]::ParameterName, 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift')
            [CompletionResult]::new('--increasing', '--increasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may fall')
            [CompletionResult]::new('--decreasing', '--decreasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may rise')
            [CompletionResult]::new('--anchors', '--anchors', [CompletionResultType]::ParameterName, 'How many values of θ to train at, or exactly which')
            [CompletionResult]::new('--theta-length-scale', '--theta-length-scale', [CompletionResultType]::ParameterName, 'The length scale of a Gaussian kernel on θ')
            [CompletionResult]::new('--smoothing', '--smoothing', [CompletionResultType]::ParameterName, 'The width over which the corner of the loss is rounded')
            [CompletionResult]::new('--folds', '--folds', [CompletionResultType]::ParameterName, 'The number of cross-validation folds')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;curves' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The columns that hold the curve, one for each point. An empty cell is a missing point')
            [CompletionResult]::new('--grid', '--grid', [CompletionResultType]::ParameterName, 'The θ of each of those columns [default: the numbers in their names, else 0, 1, 2, …]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;survival' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The column of times at which each row had its event, or was last seen without it')
            [CompletionResult]::new('--event', '--event', [CompletionResultType]::ParameterName, 'The column that says whether the event came: 1 or 0, true or false, yes or no')
            [CompletionResult]::new('--event-label', '--event-label', [CompletionResultType]::ParameterName, 'The value there that marks an event, if it is another. Any other row is censored')
            [CompletionResult]::new('--entry', '--entry', [CompletionResultType]::ParameterName, 'The times at which rows came under observation, having lasted until then')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'The last times at which rows were seen before their event, if it is known only to lie in between')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--increasing', '--increasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may fall')
            [CompletionResult]::new('--decreasing', '--decreasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may rise')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;classify' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The column of labels')
            [CompletionResult]::new('--positive', '--positive', [CompletionResultType]::ParameterName, 'Of two classes, the positive one [default: the one that sorts last]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--time', '--time', [CompletionResultType]::ParameterName, 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift')
            [CompletionResult]::new('--increasing', '--increasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may fall')
            [CompletionResult]::new('--decreasing', '--decreasing', [CompletionResultType]::ParameterName, 'Inputs with which no answer may rise')
            [CompletionResult]::new('--anchors', '--anchors', [CompletionResultType]::ParameterName, 'How many values of θ to train at, or exactly which')
            [CompletionResult]::new('--theta-length-scale', '--theta-length-scale', [CompletionResultType]::ParameterName, 'The length scale of a Gaussian kernel on θ')
            [CompletionResult]::new('--smoothing', '--smoothing', [CompletionResultType]::ParameterName, 'The width over which the corner of the loss is rounded')
            [CompletionResult]::new('--folds', '--folds', [CompletionResultType]::ParameterName, 'The number of cross-validation folds')
            [CompletionResult]::new('--crossing-penalty', '--crossing-penalty', [CompletionResultType]::ParameterName, 'The weight of the penalty on scores that fall as θ grows')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;density' {
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Columns of known outcomes, which are left out')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to save the model')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the model against its training rows')
            [CompletionResult]::new('--weight', '--weight', [CompletionResultType]::ParameterName, 'The column of sample weights')
            [CompletionResult]::new('--weight-kind', '--weight-kind', [CompletionResultType]::ParameterName, 'What the weights stand for [default: counts]')
            [CompletionResult]::new('--group', '--group', [CompletionResultType]::ParameterName, 'A column of groups, which validation never splits')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Columns to leave out')
            [CompletionResult]::new('--categorical', '--categorical', [CompletionResultType]::ParameterName, 'Inputs to read as categories, even if they hold numbers')
            [CompletionResult]::new('--text', '--text', [CompletionResultType]::ParameterName, 'Inputs to read as free text, even if they look like identifiers or labels')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'The kernel on the inputs')
            [CompletionResult]::new('--length-scale', '--length-scale', [CompletionResultType]::ParameterName, 'Its length scale in the data''s units, or one for each input')
            [CompletionResult]::new('--lambda', '--lambda', [CompletionResultType]::ParameterName, 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang''s theorem')
            [CompletionResult]::new('--validation', '--validation', [CompletionResultType]::ParameterName, 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]')
            [CompletionResult]::new('--tol', '--tol', [CompletionResultType]::ParameterName, 'The solver''s relative tolerance')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Any settings of the library. Options on the command line win')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'The same seed and thread count give the same model [default: 0]')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--anchors', '--anchors', [CompletionResultType]::ParameterName, 'How many values of θ to train at, or exactly which')
            [CompletionResult]::new('--theta-length-scale', '--theta-length-scale', [CompletionResultType]::ParameterName, 'The length scale of a Gaussian kernel on θ')
            [CompletionResult]::new('--smoothing', '--smoothing', [CompletionResultType]::ParameterName, 'The width over which the corner of the loss is rounded')
            [CompletionResult]::new('--folds', '--folds', [CompletionResultType]::ParameterName, 'The number of cross-validation folds')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--plain', '--plain', [CompletionResultType]::ParameterName, 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement')
            [CompletionResult]::new('--keep-rows', '--keep-rows', [CompletionResultType]::ParameterName, 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('--uncalibrated', '--uncalibrated', [CompletionResultType]::ParameterName, 'Flag a share θ of this table''s own rows, to clean it, instead of a share θ of new rows')
            [CompletionResult]::new('--contaminated', '--contaminated', [CompletionResultType]::ParameterName, 'The table holds outliers, which are to be found, and must not hide each other')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;fit;help' {
            [CompletionResult]::new('ridge', 'ridge', [CompletionResultType]::ParameterValue, 'Predict the mean of one or more targets, which lend each other strength')
            [CompletionResult]::new('quantile', 'quantile', [CompletionResultType]::ParameterValue, 'Predict every quantile of one or more targets, and draw them together. Quantiles never cross')
            [CompletionResult]::new('expectile', 'expectile', [CompletionResultType]::ParameterValue, 'Predict every expectile of a target: the mean, when errors above and below it weigh differently')
            [CompletionResult]::new('curves', 'curves', [CompletionResultType]::ParameterValue, 'Predict a whole curve, such as a spectrum or a day''s load, at any point of it')
            [CompletionResult]::new('survival', 'survival', [CompletionResultType]::ParameterValue, 'Predict the time to an event, such as churn or failure, from rows of which many are not over yet')
            [CompletionResult]::new('classify', 'classify', [CompletionResultType]::ParameterValue, 'Tell two or more classes apart, for every balance of costs')
            [CompletionResult]::new('density', 'density', [CompletionResultType]::ParameterValue, 'Find the outliers, for every share of rows to flag')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'vvrkhs;fit;help;ridge' {
            break
        }
        'vvrkhs;fit;help;quantile' {
            break
        }
        'vvrkhs;fit;help;expectile' {
            break
        }
        'vvrkhs;fit;help;curves' {
            break
        }
        'vvrkhs;fit;help;survival' {
            break
        }
        'vvrkhs;fit;help;classify' {
            break
        }
        'vvrkhs;fit;help;density' {
            break
        }
        'vvrkhs;fit;help;help' {
            break
        }
        'vvrkhs;predict' {
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write, in the format that the name says: .csv or .tsv, also with .gz or .zst, .parquet or .feather')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write, in the format that the name says: .csv or .tsv, also with .gz or .zst, .parquet or .feather')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Values of θ: levels in (0,1), cost asymmetries in [-1,1], outlier shares in [0,1], points of a curve, or times to last past')
            [CompletionResult]::new('--costs', '--costs', [CompletionResultType]::ParameterName, 'classify: the θ at which a missed positive and a false alarm have these costs')
            [CompletionResult]::new('--sensitivity', '--sensitivity', [CompletionResultType]::ParameterName, 'classify: the least θ that found this share of the positives in validation or calibration')
            [CompletionResult]::new('--specificity', '--specificity', [CompletionResultType]::ParameterName, 'classify: the greatest θ that cleared this share of the negatives there')
            [CompletionResult]::new('--horizon', '--horizon', [CompletionResultType]::ParameterName, 'In place of a table, forecast every series at the next N times. The model must read nothing else')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'Copy these columns of the table, such as an identifier, before the predictions')
            [CompletionResult]::new('--interval', '--interval', [CompletionResultType]::ParameterName, 'quantile: the ends of central intervals with this coverage, such as 0.9')
            [CompletionResult]::new('--cdf', '--cdf', [CompletionResultType]::ParameterName, 'quantile: the probability that the target is at most Y')
            [CompletionResult]::new('--total-by', '--total-by', [CompletionResultType]::ParameterName, 'quantile: answer for the sum over the rows that have each value of this column, and over all targets')
            [CompletionResult]::new('--cost-matrix', '--cost-matrix', [CompletionResultType]::ParameterName, 'classify: a table of costs, with a row for each true class and a column for each decision. It adds the cheapest')
            [CompletionResult]::new('--sets', '--sets', [CompletionResultType]::ParameterName, 'classify, of three or more classes once calibrated: sets of labels with this coverage, such as 0.9')
            [CompletionResult]::new('--draws', '--draws', [CompletionResultType]::ParameterName, 'quantile: this many random draws, each of all rows together')
            [CompletionResult]::new('--quantiles', '--quantiles', [CompletionResultType]::ParameterName, 'survival: the times by which these shares of such rows have had their event')
            [CompletionResult]::new('--lasted', '--lasted', [CompletionResultType]::ParameterName, 'survival: answer given that each row has lasted as long as this column says')
            [CompletionResult]::new('--seed', '--seed', [CompletionResultType]::ParameterName, 'Seeds the draws')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--contributions', '--contributions', [CompletionResultType]::ParameterName, 'Add a base and what each input contributes, which sum to the answer at one --at, else to --mean, one --cdf or the main answer')
            [CompletionResult]::new('--std', '--std', [CompletionResultType]::ParameterName, 'ridge: add the standard deviation of a new observation')
            [CompletionResult]::new('--mean', '--mean', [CompletionResultType]::ParameterName, 'quantile: the conditional mean. survival: the mean time, counted up to each of --at or the end of the follow-up')
            [CompletionResult]::new('--total', '--total', [CompletionResultType]::ParameterName, 'quantile: answer for the sum over all rows, or, if there are several targets, for their sum in each row')
            [CompletionResult]::new('--hazard', '--hazard', [CompletionResultType]::ParameterName, 'survival: add the rate of events around each of --at')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;score' {
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Values of θ: levels in (0,1), cost asymmetries in [-1,1], outlier shares in [0,1], points of a curve, or times to last past')
            [CompletionResult]::new('--costs', '--costs', [CompletionResultType]::ParameterName, 'classify: the θ at which a missed positive and a false alarm have these costs')
            [CompletionResult]::new('--sensitivity', '--sensitivity', [CompletionResultType]::ParameterName, 'classify: the least θ that found this share of the positives in validation or calibration')
            [CompletionResult]::new('--specificity', '--specificity', [CompletionResultType]::ParameterName, 'classify: the greatest θ that cleared this share of the negatives there')
            [CompletionResult]::new('--by', '--by', [CompletionResultType]::ParameterName, 'Score each part of the rows too: by the values of this column, or by fifths of its numbers or dates')
            [CompletionResult]::new('--loss-bound', '--loss-bound', [CompletionResultType]::ParameterName, 'Certify the expected loss, given that no row''s loss can exceed B and the model never saw these rows')
            [CompletionResult]::new('--delta', '--delta', [CompletionResultType]::ParameterName, 'The probability with which the certificate may fail')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;plot' {
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Draw the answers along this input, with the others at their medians or commonest values')
            [CompletionResult]::new('--levels', '--levels', [CompletionResultType]::ParameterName, 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model''s horizon')
            [CompletionResult]::new('--series', '--series', [CompletionResultType]::ParameterName, 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;explain' {
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('--of', '--of', [CompletionResultType]::ParameterName, 'Of several targets, tasks or classes, the one whose effects to give [default: the first]')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Explain the answer at this θ: a quantile, an expectile, a point of a curve, or the chance of lasting past this time')
            [CompletionResult]::new('--along', '--along', [CompletionResultType]::ParameterName, 'Give the effects of these inputs alone')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the result too')
            [CompletionResult]::new('--title', '--title', [CompletionResultType]::ParameterName, 'The title')
            [CompletionResult]::new('--x-label', '--x-label', [CompletionResultType]::ParameterName, 'The label of the horizontal axis')
            [CompletionResult]::new('--y-label', '--y-label', [CompletionResultType]::ParameterName, 'The label of the vertical axis')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'The size in pixels, such as 800x500')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--mean', '--mean', [CompletionResultType]::ParameterName, 'quantile: explain the mean. survival: explain the mean time, counted up to --at')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON')
            [CompletionResult]::new('--log-x', '--log-x', [CompletionResultType]::ParameterName, 'Make the horizontal axis logarithmic')
            [CompletionResult]::new('--log-y', '--log-y', [CompletionResultType]::ParameterName, 'Make the vertical axis logarithmic')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;inspect' {
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the correlations of several tasks or targets as a heat map')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;calibrate' {
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('--by', '--by', [CompletionResultType]::ParameterName, 'Hold the guarantee of intervals or sets within each value of this input')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the calibrated model')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the calibrated model')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;spectrum' {
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('--count', '--count', [CompletionResultType]::ParameterName, 'How many eigenvalues to find')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the result too')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;bound' {
            [CompletionResult]::new('--delta', '--delta', [CompletionResultType]::ParameterName, 'The probability with which a bound may fail')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'The target columns, if the model file has no names for them, or other ones')
            [CompletionResult]::new('--output-bound', '--output-bound', [CompletionResultType]::ParameterName, 'At least the absolute value of every possible output. A quantile model needs it for a guarantee')
            [CompletionResult]::new('--norm-bound', '--norm-bound', [CompletionResultType]::ParameterName, 'For a ridge''s fitted bound: at least the true function''s norm under the model''s kernel')
            [CompletionResult]::new('--noise', '--noise', [CompletionResultType]::ParameterName, 'For the same: the standard deviation of normal noise, or half the range of bounded noise')
            [CompletionResult]::new('--plot', '--plot', [CompletionResultType]::ParameterName, 'Draw the result too')
            [CompletionResult]::new('--samples', '--samples', [CompletionResultType]::ParameterName, 'The number of rows, n')
            [CompletionResult]::new('--tasks', '--tasks', [CompletionResultType]::ParameterName, 'The number of tasks, m')
            [CompletionResult]::new('--kappa', '--kappa', [CompletionResultType]::ParameterName, 'At least the square root of every entry of K(x,x)')
            [CompletionResult]::new('--smoothness', '--smoothness', [CompletionResultType]::ParameterName, 'The r > 0 for which the regression function is L^r g. Gui and Zhang''s theorem needs 0.5 < r ≤ 1, and the sharper bound takes any')
            [CompletionResult]::new('--source-norm', '--source-norm', [CompletionResultType]::ParameterName, 'At least the L² norm of g')
            [CompletionResult]::new('--eigenvalues', '--eigenvalues', [CompletionResultType]::ParameterName, 'For the sharper bound: the eigenvalues of L [default: only that their sum is at most mκ²]')
            [CompletionResult]::new('--remaining-trace', '--remaining-trace', [CompletionResultType]::ParameterName, 'For the same: at least the sum of the eigenvalues that are not listed')
            [CompletionResult]::new('--operator-norm', '--operator-norm', [CompletionResultType]::ParameterName, 'For the same: at least the operator norm of every K(x,x) [default: mκ²]')
            [CompletionResult]::new('--frobenius-norm', '--frobenius-norm', [CompletionResultType]::ParameterName, 'For the same: at least the Frobenius norm of every K(x,x) [default: mκ²]')
            [CompletionResult]::new('--noise-bound', '--noise-bound', [CompletionResultType]::ParameterName, 'For the same: at least the Euclidean norm of the noise in any row [default: 2Y√m]')
            [CompletionResult]::new('--noise-variance', '--noise-variance', [CompletionResultType]::ParameterName, 'For the same: at least the noise''s variance in any direction [default: mY²]')
            [CompletionResult]::new('--function-bound', '--function-bound', [CompletionResultType]::ParameterName, 'For the same, if r < 0.5: at least the Euclidean norm of the regression function at any input [default: Y√m]')
            [CompletionResult]::new('--error', '--error', [CompletionResultType]::ParameterName, 'Also say how many rows would bring the L² bound down to this')
            [CompletionResult]::new('--delimiter', '--delimiter', [CompletionResultType]::ParameterName, 'The character between cells, or `tab` [default: detected]')
            [CompletionResult]::new('--decimal', '--decimal', [CompletionResultType]::ParameterName, 'The decimal mark [default: detected]')
            [CompletionResult]::new('--dates', '--dates', [CompletionResultType]::ParameterName, 'How to read a date such as 01/02/2024 [default: detected]')
            [CompletionResult]::new('--quotes', '--quotes', [CompletionResultType]::ParameterName, 'What a quote means [default: enclose, but ask where that would swallow rows]')
            [CompletionResult]::new('--encoding', '--encoding', [CompletionResultType]::ParameterName, 'The text''s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'The number of lines above the header [default: detected]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;reference' {
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;schema' {
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;completions' {
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core]')
            [CompletionResult]::new('--memory', '--memory', [CompletionResultType]::ParameterName, 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress, and no summary of a fit')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'vvrkhs;help' {
            [CompletionResult]::new('fit', 'fit', [CompletionResultType]::ParameterValue, 'Fit a model to a table. Whatever is not set is tuned')
            [CompletionResult]::new('predict', 'predict', [CompletionResultType]::ParameterValue, 'Write a row of predictions for each row of a table')
            [CompletionResult]::new('score', 'score', [CompletionResultType]::ParameterValue, 'Measure a model on rows whose outcome is known')
            [CompletionResult]::new('plot', 'plot', [CompletionResultType]::ParameterValue, 'Draw a model against a table, as SVG')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Say how much each column matters to a model, and how its answer changes with each')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Describe a model file')
            [CompletionResult]::new('calibrate', 'calibrate', [CompletionResultType]::ParameterValue, 'Calibrate intervals, outlier shares, or a classifier''s probabilities or sets, on rows that the model has not seen')
            [CompletionResult]::new('spectrum', 'spectrum', [CompletionResultType]::ParameterValue, 'Find the eigenvalues and eigenfunctions of a model''s kernel on a table')
            [CompletionResult]::new('bound', 'bound', [CompletionResultType]::ParameterValue, 'Compute error bounds, from assumptions or from a model and its training rows')
            [CompletionResult]::new('reference', 'reference', [CompletionResultType]::ParameterValue, 'Print the help of every command, as Markdown')
            [CompletionResult]::new('schema', 'schema', [CompletionResultType]::ParameterValue, 'Print the JSON Schema of configuration files')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'vvrkhs;help;fit' {
            [CompletionResult]::new('ridge', 'ridge', [CompletionResultType]::ParameterValue, 'Predict the mean of one or more targets, which lend each other strength')
            [CompletionResult]::new('quantile', 'quantile', [CompletionResultType]::ParameterValue, 'Predict every quantile of one or more targets, and draw them together. Quantiles never cross')
            [CompletionResult]::new('expectile', 'expectile', [CompletionResultType]::ParameterValue, 'Predict every expectile of a target: the mean, when errors above and below it weigh differently')
            [CompletionResult]::new('curves', 'curves', [CompletionResultType]::ParameterValue, 'Predict a whole curve, such as a spectrum or a day''s load, at any point of it')
            [CompletionResult]::new('survival', 'survival', [CompletionResultType]::ParameterValue, 'Predict the time to an event, such as churn or failure, from rows of which many are not over yet')
            [CompletionResult]::new('classify', 'classify', [CompletionResultType]::ParameterValue, 'Tell two or more classes apart, for every balance of costs')
            [CompletionResult]::new('density', 'density', [CompletionResultType]::ParameterValue, 'Find the outliers, for every share of rows to flag')
            break
        }
        'vvrkhs;help;fit;ridge' {
            break
        }
        'vvrkhs;help;fit;quantile' {
            break
        }
        'vvrkhs;help;fit;expectile' {
            break
        }
        'vvrkhs;help;fit;curves' {
            break
        }
        'vvrkhs;help;fit;survival' {
            break
        }
        'vvrkhs;help;fit;classify' {
            break
        }
        'vvrkhs;help;fit;density' {
            break
        }
        'vvrkhs;help;predict' {
            break
        }
        'vvrkhs;help;score' {
            break
        }
        'vvrkhs;help;plot' {
            break
        }
        'vvrkhs;help;explain' {
            break
        }
        'vvrkhs;help;inspect' {
            break
        }
        'vvrkhs;help;calibrate' {
            break
        }
        'vvrkhs;help;spectrum' {
            break
        }
        'vvrkhs;help;bound' {
            break
        }
        'vvrkhs;help;reference' {
            break
        }
        'vvrkhs;help;schema' {
            break
        }
        'vvrkhs;help;completions' {
            break
        }
        'vvrkhs;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
