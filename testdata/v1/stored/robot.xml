<root BTCPP_format="4">
  <TreeNodesModel><Condition ID="Charged"/></TreeNodesModel>
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce><Beep/></RunOnce>
      <Charged/>
      <SubTree ID="Go" tries="{attempts}"/>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="Go">
    <Insist num_attempts="{tries}"><Timeout msec="300"><Drive name="ToDock" speed="0.2"/></Timeout></Insist>
  </BehaviorTree>
</root>
