# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_vvrkhs_global_optspecs
    string join \n threads= memory= q/quiet h/help V/version
end

function __fish_vvrkhs_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_vvrkhs_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_vvrkhs_using_subcommand
    set -l cmd (__fish_vvrkhs_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -s V -l version -d 'Print version'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "fit" -d 'Fit a model to a table. Whatever is not set is tuned'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "predict" -d 'Write a row of predictions for each row of a table'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "score" -d 'Measure a model on rows whose outcome is known'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "plot" -d 'Draw a model against a table, as SVG'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "explain" -d 'Say how much each column matters to a model, and how its answer changes with each'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "inspect" -d 'Describe a model file'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "calibrate" -d 'Calibrate intervals, outlier shares, or a classifier\'s probabilities or sets, on rows that the model has not seen'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "spectrum" -d 'Find the eigenvalues and eigenfunctions of a model\'s kernel on a table'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "bound" -d 'Compute error bounds, from assumptions or from a model and its training rows'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "reference" -d 'Print the help of every command, as Markdown'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "schema" -d 'Print the JSON Schema of configuration files'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "completions" -d 'Print a completion script for a shell'
complete -c vvrkhs -n "__fish_vvrkhs_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "ridge" -d 'Predict the mean of one or more targets, which lend each other strength'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "quantile" -d 'Predict every quantile of one or more targets, and draw them together. Quantiles never cross'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "expectile" -d 'Predict every expectile of a target: the mean, when errors above and below it weigh differently'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "curves" -d 'Predict a whole curve, such as a spectrum or a day\'s load, at any point of it'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "survival" -d 'Predict the time to an event, such as churn or failure, from rows of which many are not over yet'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "classify" -d 'Tell two or more classes apart, for every balance of costs'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "density" -d 'Find the outliers, for every share of rows to flag'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and not __fish_seen_subcommand_from ridge quantile expectile curves survival classify density help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l target -d 'The columns to predict. An empty cell is a missing output' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l task-column -d 'One row is one observation, and this column names its task' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l time -d 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l increasing -d 'Inputs with which no answer may fall' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l decreasing -d 'Inputs with which no answer may rise' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l exposure -d 'Each target is a count or a total over this much time, money or population, and its mean is proportional to it' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l coupling -d 'How alike the tasks are, from 0 (independent) to 1 (the same) [default: learned]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from ridge" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l target -d 'The columns to predict. Among several, an empty cell is a missing target' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l time -d 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l increasing -d 'Inputs with which no answer may fall' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l decreasing -d 'Inputs with which no answer may rise' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l exposure -d 'Each target is a count or a total over this much time, money or population, and its mean is proportional to it' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l anchors -d 'How many values of θ to train at, or exactly which' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l theta-length-scale -d 'The length scale of a Gaussian kernel on θ' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l smoothing -d 'The width over which the corner of the loss is rounded' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l folds -d 'The number of cross-validation folds' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l crossing-penalty -d 'The weight of the penalty on quantiles that cross' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l lower-bound -d 'The least value that the target can take' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l upper-bound -d 'The greatest value that the target can take' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from quantile" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l target -d 'The column to predict' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l time -d 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l increasing -d 'Inputs with which no answer may fall' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l decreasing -d 'Inputs with which no answer may rise' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l anchors -d 'How many values of θ to train at, or exactly which' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l theta-length-scale -d 'The length scale of a Gaussian kernel on θ' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l smoothing -d 'The width over which the corner of the loss is rounded' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l folds -d 'The number of cross-validation folds' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from expectile" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l target -d 'The columns that hold the curve, one for each point. An empty cell is a missing point' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l grid -d 'The θ of each of those columns [default: the numbers in their names, else 0, 1, 2, …]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from curves" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l target -d 'The column of times at which each row had its event, or was last seen without it' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l event -d 'The column that says whether the event came: 1 or 0, true or false, yes or no' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l event-label -d 'The value there that marks an event, if it is another. Any other row is censored' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l entry -d 'The times at which rows came under observation, having lasted until then' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l since -d 'The last times at which rows were seen before their event, if it is known only to lie in between' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l increasing -d 'Inputs with which no answer may fall' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l decreasing -d 'Inputs with which no answer may rise' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from survival" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l target -d 'The column of labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l positive -d 'Of two classes, the positive one [default: the one that sorts last]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l time -d 'The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the level may drift' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l increasing -d 'Inputs with which no answer may fall' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l decreasing -d 'Inputs with which no answer may rise' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l anchors -d 'How many values of θ to train at, or exactly which' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l theta-length-scale -d 'The length scale of a Gaussian kernel on θ' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l smoothing -d 'The width over which the corner of the loss is rounded' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l folds -d 'The number of cross-validation folds' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l crossing-penalty -d 'The weight of the penalty on scores that fall as θ grows' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from classify" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l target -d 'Columns of known outcomes, which are left out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -s o -l output -d 'Where to save the model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l plot -d 'Draw the model against its training rows' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l weight -d 'The column of sample weights' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l weight-kind -d 'What the weights stand for [default: counts]' -r -f -a "counts\t''
precisions\t''
survey\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l group -d 'A column of groups, which validation never splits' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l ignore -d 'Columns to leave out' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l categorical -d 'Inputs to read as categories, even if they hold numbers' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l text -d 'Inputs to read as free text, even if they look like identifiers or labels' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l kernel -d 'The kernel on the inputs' -r -f -a "gaussian\t''
laplace\t''
matern32\t''
matern52\t''
rational_quadratic\t''
linear\t''
polynomial\t''
brownian\t''
chi_squared\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l length-scale -d 'Its length scale in the data\'s units, or one for each input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l lambda -d 'The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang\'s theorem' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l validation -d 'holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l tol -d 'The solver\'s relative tolerance' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l config -d 'Any settings of the library. Options on the command line win' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l seed -d 'The same seed and thread count give the same model [default: 0]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l anchors -d 'How many values of θ to train at, or exactly which' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l theta-length-scale -d 'The length scale of a Gaussian kernel on θ' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l smoothing -d 'The width over which the corner of the loss is rounded' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l folds -d 'The number of cross-validation folds' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l plain -d 'The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l keep-rows -d 'Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as confidential as the table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l uncalibrated -d 'Flag a share θ of this table\'s own rows, to clean it, instead of a share θ of new rows'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -l contaminated -d 'The table holds outliers, which are to be found, and must not hide each other'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from density" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "ridge" -d 'Predict the mean of one or more targets, which lend each other strength'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "quantile" -d 'Predict every quantile of one or more targets, and draw them together. Quantiles never cross'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "expectile" -d 'Predict every expectile of a target: the mean, when errors above and below it weigh differently'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "curves" -d 'Predict a whole curve, such as a spectrum or a day\'s load, at any point of it'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "survival" -d 'Predict the time to an event, such as churn or failure, from rows of which many are not over yet'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "classify" -d 'Tell two or more classes apart, for every balance of costs'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "density" -d 'Find the outliers, for every share of rows to flag'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand fit; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -s o -l output -d 'Where to write, in the format that the name says: .csv or .tsv, also with .gz or .zst, .parquet or .feather' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l at -d 'Values of θ: levels in (0,1), cost asymmetries in [-1,1], outlier shares in [0,1], points of a curve, or times to last past' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l costs -d 'classify: the θ at which a missed positive and a false alarm have these costs' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l sensitivity -d 'classify: the least θ that found this share of the positives in validation or calibration' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l specificity -d 'classify: the greatest θ that cleared this share of the negatives there' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l horizon -d 'In place of a table, forecast every series at the next N times. The model must read nothing else' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l keep -d 'Copy these columns of the table, such as an identifier, before the predictions' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l interval -d 'quantile: the ends of central intervals with this coverage, such as 0.9' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l cdf -d 'quantile: the probability that the target is at most Y' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l total-by -d 'quantile: answer for the sum over the rows that have each value of this column, and over all targets' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l cost-matrix -d 'classify: a table of costs, with a row for each true class and a column for each decision. It adds the cheapest' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l sets -d 'classify, of three or more classes once calibrated: sets of labels with this coverage, such as 0.9' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l draws -d 'quantile: this many random draws, each of all rows together' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l quantiles -d 'survival: the times by which these shares of such rows have had their event' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l lasted -d 'survival: answer given that each row has lasted as long as this column says' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l seed -d 'Seeds the draws' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l contributions -d 'Add a base and what each input contributes, which sum to the answer at one --at, else to --mean, one --cdf or the main answer'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l std -d 'ridge: add the standard deviation of a new observation'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l mean -d 'quantile: the conditional mean. survival: the mean time, counted up to each of --at or the end of the follow-up'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l total -d 'quantile: answer for the sum over all rows, or, if there are several targets, for their sum in each row'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -l hazard -d 'survival: add the rate of events around each of --at'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand predict" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l at -d 'Values of θ: levels in (0,1), cost asymmetries in [-1,1], outlier shares in [0,1], points of a curve, or times to last past' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l costs -d 'classify: the θ at which a missed positive and a false alarm have these costs' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l sensitivity -d 'classify: the least θ that found this share of the positives in validation or calibration' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l specificity -d 'classify: the greatest θ that cleared this share of the negatives there' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l by -d 'Score each part of the rows too: by the values of this column, or by fifths of its numbers or dates' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l loss-bound -d 'Certify the expected loss, given that no row\'s loss can exceed B and the model never saw these rows' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l delta -d 'The probability with which the certificate may fail' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -l json -d 'Print JSON'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand score" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -s o -l output -d 'Where to write' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l along -d 'Draw the answers along this input, with the others at their medians or commonest values' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l levels -d 'The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model\'s horizon' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l series -d 'The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand plot" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l of -d 'Of several targets, tasks or classes, the one whose effects to give [default: the first]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l at -d 'Explain the answer at this θ: a quantile, an expectile, a point of a curve, or the chance of lasting past this time' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l along -d 'Give the effects of these inputs alone' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l plot -d 'Draw the result too' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l title -d 'The title' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l x-label -d 'The label of the horizontal axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l y-label -d 'The label of the vertical axis' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l size -d 'The size in pixels, such as 800x500' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l mean -d 'quantile: explain the mean. survival: explain the mean time, counted up to --at'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l json -d 'Print JSON'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l log-x -d 'Make the horizontal axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -l log-y -d 'Make the vertical axis logarithmic'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand explain" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand inspect" -l plot -d 'Draw the correlations of several tasks or targets as a heat map' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand inspect" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand inspect" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand inspect" -l json -d 'Print JSON'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand inspect" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand inspect" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l by -d 'Hold the guarantee of intervals or sets within each value of this input' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -s o -l output -d 'Where to write the calibrated model' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand calibrate" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l count -d 'How many eigenvalues to find' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l plot -d 'Draw the result too' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -l json -d 'Print JSON'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand spectrum" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l delta -d 'The probability with which a bound may fail' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l target -d 'The target columns, if the model file has no names for them, or other ones' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l output-bound -d 'At least the absolute value of every possible output. A quantile model needs it for a guarantee' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l norm-bound -d 'For a ridge\'s fitted bound: at least the true function\'s norm under the model\'s kernel' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l noise -d 'For the same: the standard deviation of normal noise, or half the range of bounded noise' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l plot -d 'Draw the result too' -r -F
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l samples -d 'The number of rows, n' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l tasks -d 'The number of tasks, m' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l kappa -d 'At least the square root of every entry of K(x,x)' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l smoothness -d 'The r > 0 for which the regression function is L^r g. Gui and Zhang\'s theorem needs 0.5 < r ≤ 1, and the sharper bound takes any' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l source-norm -d 'At least the L² norm of g' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l eigenvalues -d 'For the sharper bound: the eigenvalues of L [default: only that their sum is at most mκ²]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l remaining-trace -d 'For the same: at least the sum of the eigenvalues that are not listed' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l operator-norm -d 'For the same: at least the operator norm of every K(x,x) [default: mκ²]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l frobenius-norm -d 'For the same: at least the Frobenius norm of every K(x,x) [default: mκ²]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l noise-bound -d 'For the same: at least the Euclidean norm of the noise in any row [default: 2Y√m]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l noise-variance -d 'For the same: at least the noise\'s variance in any direction [default: mY²]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l function-bound -d 'For the same, if r < 0.5: at least the Euclidean norm of the regression function at any input [default: Y√m]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l error -d 'Also say how many rows would bring the L² bound down to this' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l delimiter -d 'The character between cells, or `tab` [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l decimal -d 'The decimal mark [default: detected]' -r -f -a "point\t''
comma\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l dates -d 'How to read a date such as 01/02/2024 [default: detected]' -r -f -a "day-first\t''
month-first\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l quotes -d 'What a quote means [default: enclose, but ask where that would swallow rows]' -r -f -a "enclose\t''
literal\t''"
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l encoding -d 'The text\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l skip -d 'The number of lines above the header [default: detected]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -l json -d 'Print JSON'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand bound" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand reference" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand reference" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand reference" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand reference" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand schema" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand schema" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand schema" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand schema" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand completions" -l threads -d 'Threads to use [default: one for each core]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand completions" -l memory -d 'Memory for the work and for the table of a fit, such as 500MB [default: 2GB]' -r
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand completions" -s q -l quiet -d 'Show no progress, and no summary of a fit'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand completions" -s h -l help -d 'Print help'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "fit" -d 'Fit a model to a table. Whatever is not set is tuned'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "predict" -d 'Write a row of predictions for each row of a table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "score" -d 'Measure a model on rows whose outcome is known'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "plot" -d 'Draw a model against a table, as SVG'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "explain" -d 'Say how much each column matters to a model, and how its answer changes with each'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "inspect" -d 'Describe a model file'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "calibrate" -d 'Calibrate intervals, outlier shares, or a classifier\'s probabilities or sets, on rows that the model has not seen'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "spectrum" -d 'Find the eigenvalues and eigenfunctions of a model\'s kernel on a table'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "bound" -d 'Compute error bounds, from assumptions or from a model and its training rows'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "reference" -d 'Print the help of every command, as Markdown'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "schema" -d 'Print the JSON Schema of configuration files'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "completions" -d 'Print a completion script for a shell'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and not __fish_seen_subcommand_from fit predict score plot explain inspect calibrate spectrum bound reference schema completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "ridge" -d 'Predict the mean of one or more targets, which lend each other strength'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "quantile" -d 'Predict every quantile of one or more targets, and draw them together. Quantiles never cross'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "expectile" -d 'Predict every expectile of a target: the mean, when errors above and below it weigh differently'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "curves" -d 'Predict a whole curve, such as a spectrum or a day\'s load, at any point of it'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "survival" -d 'Predict the time to an event, such as churn or failure, from rows of which many are not over yet'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "classify" -d 'Tell two or more classes apart, for every balance of costs'
complete -c vvrkhs -n "__fish_vvrkhs_using_subcommand help; and __fish_seen_subcommand_from fit" -f -a "density" -d 'Find the outliers, for every share of rows to flag'
