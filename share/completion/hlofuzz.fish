function __hlofuzz_offers
    hlofuzz --complete (commandline --cut-at-cursor --current-process) 2>/dev/null
end
complete --command hlofuzz --condition 'count (__hlofuzz_offers) >/dev/null' \
    --no-files --arguments '(__hlofuzz_offers)'
